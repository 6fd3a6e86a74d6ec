# Publishes the app at this repository's GitHub Pages address. docs/app.md says how to run it.
name: Publish the app

on:
  workflow_dispatch:

permissions:
  contents: read
  pages: write
  id-token: write

concurrency: pages

jobs:
  publish:
    runs-on: ubuntu-latest
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: make app
      - uses: actions/upload-pages-artifact@v5
        with:
          path: dist/app
      - id: deploy
        uses: actions/deploy-pages@v5
