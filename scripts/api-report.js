// Compares the built declarations of each entry point with its report in api-reports/, so that no change to the
// public interface goes unseen. With --update it rewrites the reports instead.
import { mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, posix, resolve } from 'node:path'
import { Extractor, ExtractorConfig } from '@microsoft/api-extractor'

const REPORTS = 'api-reports'

const updates = process.argv.includes('--update')
const manifest = JSON.parse(readFileSync('package.json', 'utf8'))
const entryPoints = Object.entries(manifest.exports).flatMap(([subpath, { types }]) =>
  types === undefined ? [] : [{ name: posix.join(manifest.name, subpath), types }]
)

const configOf = ({ name, types }, scratch) =>
  ExtractorConfig.prepare({
    packageJsonFullPath: resolve('package.json'),
    configObject: {
      projectFolder: resolve('.'),
      mainEntryPointFilePath: resolve(types),
      newlineKind: 'lf',
      compiler: {
        overrideTsconfig: {
          compilerOptions: {
            target: 'ES2023',
            module: 'NodeNext',
            strict: true,
            skipLibCheck: true,
            types: ['node']
          },
          files: [resolve(types)]
        }
      },
      apiReport: {
        enabled: true,
        reportFileName: name.replaceAll('/', '-'),
        reportFolder: resolve(REPORTS),
        reportTempFolder: scratch,
        // A type that an entry point mentions but does not export is part of its interface all the same.
        includeForgottenExports: true
      },
      // The doc comments are typedoc's to check.
      messages: {
        compilerMessageReporting: { default: { logLevel: 'error' } },
        extractorMessageReporting: { default: { logLevel: 'none' } },
        tsdocMessageReporting: { default: { logLevel: 'none' } }
      }
    }
  })

mkdirSync(REPORTS, { recursive: true })
const scratch = mkdtempSync(join(tmpdir(), 'giry-api-'))
try {
  for (const entryPoint of entryPoints) {
    const options = { localBuild: updates, printApiReportDiff: !updates }
    if (Extractor.invoke(configOf(entryPoint, scratch), options).succeeded) continue
    console.error(`${entryPoint.name} differs from its report. If that is meant, run: npm run api:update`)
    process.exitCode = 1
  }
} finally {
  rmSync(scratch, { recursive: true })
}
