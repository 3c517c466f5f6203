import type { DriftReport } from '../drift.js';
import type { AnswerReport } from '../passes/check-answers.js';
import type { ConformanceReport } from '../passes/evaluate.js';
import { ValidationReport } from '../passes/validate.js';
import type { SensitivityReport } from '../sensitivity/check-sensitivity.js';
import { markdownOf } from './markdown.js';
import type { Section } from './section.js';
import {
  answerSection,
  conformanceSection,
  driftSection,
  sensitivitySection,
  validationSection,
} from './sections.js';

type Report = ValidationReport | AnswerReport | ConformanceReport | DriftReport | SensitivityReport;

function sectionOf(report: Report): Section {
  if (report instanceof ValidationReport) return validationSection(report);
  if ('drifts' in report) return driftSection(report);
  if ('byExample' in report) return conformanceSection(report);
  return 'coveredMetrics' in report ? answerSection(report) : sensitivitySection(report);
}

/** Markdown for a pull request: each report's counts, and its rows that fail or have notes. */
export const summary = (...reports: readonly Report[]): string => markdownOf(reports.map(sectionOf));
