# Generated from the evaluator's templates (evaluator/scaffold/workflows). An upgrade replaces it.
name: Season site

# Pages knows a deployment by its run's commit, and keeps the old site if it has seen that commit.
# So each commit gets a run of its own here, which builds from exactly that commit.
on:
  workflow_dispatch:
  schedule:
    - cron: "53 5 * * *"

concurrency:
  group: season-site
  queue: max

permissions: {}

env:
  EVALUATOR_SOURCE: "."
  EVALUATOR_COMMIT: "${{ github.sha }}"

jobs:
  build:
    name: Build
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    permissions:
      contents: read
    outputs:
      built: ${{ steps.site.outputs.built }}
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
      - name: Build the site, unless the branch has moved on
        id: site
        env:
          GITHUB_TOKEN: ${{ github.token }}
        run: platonik host site --out site
      - uses: actions/upload-pages-artifact@fc324d3547104276b827a68afc52ff2a11cc49c9 # v5.0.0
        if: ${{ steps.site.outputs.built == 'true' }}
        with:
          path: site

  deploy:
    name: Deploy
    needs: build
    if: ${{ needs.build.outputs.built == 'true' }}
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    permissions:
      id-token: write # to prove where the deployment came from
      pages: write # to deploy
    steps:
      - id: deploy
        uses: actions/deploy-pages@368f82528645a54fb793d4d04e342629a3f51346 # v5.0.1
