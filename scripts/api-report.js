// Compares the declarations of each entry point with its report in api-reports/, so that no change to the
// public interface goes unseen. With --update it rewrites the reports instead.
import { execFileSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join, posix, relative, resolve } from 'node:path'
import { Extractor, ExtractorConfig } from '@microsoft/api-extractor'

const REPORTS = 'api-reports'

/** The shipped declarations keep what is marked @internal, so that code which touches it compiles. These do not. */
const declareWithoutInternals = (folder) => {
  const tsc = createRequire(import.meta.url).resolve('typescript/bin/tsc')
  const options = [
    '-p',
    'tsconfig.json',
    '--emitDeclarationOnly',
    '--stripInternal',
    '--noCheck',
    '--outDir',
    folder
  ]
  execFileSync(process.execPath, [tsc, ...options], { stdio: 'inherit' })
}

const updates = process.argv.includes('--update')
const manifest = JSON.parse(readFileSync('package.json', 'utf8'))
const entryPoints = Object.entries(manifest.exports).flatMap(([subpath, { require: file }]) =>
  file === undefined
    ? []
    : [{ name: posix.join(manifest.name, subpath), types: relative('dist', file).replace(/cjs$/, 'd.ts') }]
)

const configOf = ({ name, types }, scratch) =>
  ExtractorConfig.prepare({
    packageJsonFullPath: resolve('package.json'),
    configObject: {
      projectFolder: resolve('.'),
      mainEntryPointFilePath: resolve(scratch, types),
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
          files: [resolve(scratch, types)]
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
// Inside the project, so that the declarations find its packages.
mkdirSync('dist', { recursive: true })
const scratch = resolve(mkdtempSync(join('dist', 'api-')))
try {
  declareWithoutInternals(scratch)
  for (const entryPoint of entryPoints) {
    const options = { localBuild: updates, printApiReportDiff: !updates }
    if (Extractor.invoke(configOf(entryPoint, scratch), options).succeeded) continue
    console.error(`${entryPoint.name} differs from its report. If that is meant, run: npm run api:update`)
    process.exitCode = 1
  }
} finally {
  rmSync(scratch, { recursive: true })
}
