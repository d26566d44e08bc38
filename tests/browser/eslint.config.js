import js from '@eslint/js'
import { defineConfig } from 'eslint/config'
import ts from 'typescript-eslint'

export default defineConfig({ ignores: ['test-results'] }, js.configs.recommended, {
  files: ['**/*.ts'],
  // With types, so that an assertion which nobody awaits is an error.
  extends: [ts.configs.recommendedTypeChecked],
  languageOptions: { parserOptions: { projectService: true } },
  // Playwright reads a fixture's needs from its first parameter, even when there are none.
  rules: { 'no-empty-pattern': ['error', { allowObjectPatternsAsParameters: true }] },
})
