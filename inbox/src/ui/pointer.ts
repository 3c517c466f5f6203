export type Point = Pick<MouseEvent, 'clientX' | 'clientY'>;

/** How far the second of two taps may land from the first, in pixels. */
const SLIP = 16;

let lastPress: Point | null = null;

/** Remembers where a link or a button was last pressed, since a second tap would land there too. */
export function watchPointer(): void {
  const onClick = ({ target, detail, clientX, clientY }: MouseEvent): void => {
    const control = detail > 0 && target instanceof Element ? target.closest('a, button') : null;
    if (control) lastPress = control.matches('.approve *') ? null : { clientX, clientY };
  };
  window.addEventListener('click', onClick, { capture: true });
}

export function isOver({ clientX: x, clientY: y }: Point, element: Element, margin = 0): boolean {
  const { left, right, top, bottom } = element.getBoundingClientRect();
  return x >= left - margin && x <= right + margin && y >= top - margin && y <= bottom + margin;
}

export const isUnderLastPress = (element: Element): boolean =>
  lastPress !== null && isOver(lastPress, element, SLIP);
