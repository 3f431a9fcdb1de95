# Generated from the evaluator's templates (evaluator/scaffold/workflows). An upgrade replaces it.
name: Season entry
run-name: >-
  ${{ github.event.pull_request && format('Entry #{0} at {1}', github.event.number, github.event.pull_request.head.sha) || 'Batch of waiting entries' }}

# Only the default branch's code runs here. A pull request is read as data, through the API.
# There is no concurrency group, since one would drop entries: the push is the lock.
on: # zizmor: ignore[dangerous-triggers]
  pull_request_target:
    types: [opened, synchronize, reopened, ready_for_review]
    paths: ["season/entries/**"]
  workflow_dispatch:
  schedule:
    - cron: "23 4 * * *"

permissions: {}

env:
  EVALUATOR_SOURCE: "."
  EVALUATOR_COMMIT: "${{ github.sha }}"

jobs:
  screen:
    name: Screen
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    cache-mode: none
    permissions:
      actions: read # to learn which runs were rejected
      contents: read
      pull-requests: write # to comment, label and close
    outputs:
      tickets: ${{ steps.screen.outputs.tickets }}
      requirements: ${{ steps.screen.outputs.requirements }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
          sparse-checkout-cone-mode: false
          sparse-checkout: |
            /*
            !/season/
      - uses: astral-sh/setup-uv@20cfd1bf945f4377ade1205e4dbc17946fc9a30d # v10.0.1
        with:
          version: "0.14.0"
          enable-cache: false
          activate-environment: true
      - name: Install the evaluator
        env:
          REQUIREMENTS: evaluator/scaffold/requirements/lattice.txt
        run: |
          uv pip install --quiet --require-hashes --no-deps --only-binary :all: -r "$REQUIREMENTS"
          uv pip install --quiet --no-deps --no-build-isolation "${EVALUATOR_SOURCE:?run platonik init . --from URL@COMMIT}"
      - name: Screen
        id: screen
        env:
          GITHUB_TOKEN: ${{ github.token }}
        run: platonik host screen

  score:
    name: Score
    needs: screen
    # A batch that failed on one pull request still has tickets for the others.
    if: ${{ !cancelled() && needs.screen.outputs.tickets != '' }}
    environment: season-eval
    runs-on: ubuntu-24.04
    timeout-minutes: 240
    cache-mode: none
    permissions:
      actions: write # to read the approval and to rebuild the site
      contents: write # to commit the result
      pull-requests: write # to comment, label and close
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
          sparse-checkout-cone-mode: false
          sparse-checkout: |
            /*
            !/season/
      - uses: astral-sh/setup-uv@20cfd1bf945f4377ade1205e4dbc17946fc9a30d # v10.0.1
        with:
          version: "0.14.0"
          enable-cache: false
          activate-environment: true
      - name: Install the evaluator
        env:
          REQUIREMENTS: evaluator/scaffold/requirements/${{ needs.screen.outputs.requirements }}.txt
        run: |
          uv pip install --quiet --require-hashes --no-deps --only-binary :all: -r "$REQUIREMENTS"
          uv pip install --quiet --no-deps --no-build-isolation "${EVALUATOR_SOURCE:?run platonik init . --from URL@COMMIT}"
      - name: Score
        env:
          GITHUB_TOKEN: ${{ github.token }}
          SEASON_SECRET: ${{ secrets.SEASON_SECRET }}
          TICKETS: ${{ needs.screen.outputs.tickets }}
        run: platonik host score
