# Generated from the evaluator's templates (evaluator/scaffold/workflows). An upgrade replaces it.
name: Season audit

on:
  workflow_dispatch:
    inputs:
      machines:
        description: How many runners share the audit
        type: choice
        options: ["1", "4", "16"]
        default: "1"
  schedule:
    - cron: "41 6 * * 1"

permissions: {}

env:
  EVALUATOR_SOURCE: "."
  EVALUATOR_COMMIT: "${{ github.sha }}"

jobs:
  shard:
    name: Part of the audit
    runs-on: ubuntu-24.04
    timeout-minutes: 360
    permissions:
      contents: read
      pull-requests: read # to compare the ledger with the verdicts
    strategy:
      fail-fast: false
      matrix:
        shard: ${{ fromJSON(inputs.machines == '16' && '[1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16]' || inputs.machines == '4' && '[1,2,3,4]' || '[1]') }}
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
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
          path: repo
          fetch-depth: 0
      - name: Audit this part
        env:
          GITHUB_TOKEN: ${{ github.token }}
          SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
          REPORT: shards/shard-${{ matrix.shard }}.json
        run: platonik audit repo --repo "$GITHUB_REPOSITORY" --shard "$SHARD" --out "$REPORT"
      - uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: shards
          overwrite: true

  merge:
    name: Report
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: read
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
          REQUIREMENTS: evaluator/scaffold/requirements/core.txt
        run: |
          uv pip install --quiet --require-hashes --no-deps --only-binary :all: -r "$REQUIREMENTS"
          uv pip install --quiet --no-deps --no-build-isolation "${EVALUATOR_SOURCE:?run platonik init . --from URL@COMMIT}"
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          pattern: shard-*
          merge-multiple: true
          path: shards
      - name: Merge the parts
        run: platonik audit --merge shards
