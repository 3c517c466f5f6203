# For a repository whose package.json has countersign and @modelcontextprotocol/client.
name: contract

on:
  pull_request:
  schedule:
    # Data and schemas change with no commit.
    - cron: "17 5 * * *"

permissions:
  contents: read

jobs:
  verify:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: npm ci
      - run: sh check.sh
      - if: always()
        run: cat reports/*.md >> "$GITHUB_STEP_SUMMARY"
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: contract-reports
          path: reports
