// Each command's code is loaded only when it runs, so that --help is quick.
import { Command, Option } from 'commander'
import { createRequire } from 'node:module'
import { printable } from '../errors/show.js'
import * as parse from './options.js'

const EXAMPLES = {
  pac: [
    "giry pac --mu 'exponential(1)' --target 1 --epsilon 0.1 --delta 0.05",
    'giry pac --data iris.csv --column petal_length --target 2.5 --epsilon 0.1 --delta 0.05'
  ],
  run: [
    'giry run model.ts',
    'giry run model.ts --method nuts --seed 7 --plot posterior.svg',
    'giry run model.ts --data shops.csv --draws draws.csv'
  ],
  network: ['giry network asia.bif --query lung --given smoke=yes --given xray=yes'],
  worker: ['giry worker --redis redis://localhost:6379 --root models']
}

const examples = (lines: ReadonlyArray<string>): string => `\nExamples:\n  ${lines.join('\n  ')}`

const withOutput = (command: Command): Command =>
  command
    .option('--json', 'print JSON instead of text')
    .option('--plot <file.svg>', 'also write the chart as a picture', parse.svgFile)

const addPac = (giry: Command): void => {
  const ofData = (flags: string, description: string): Option =>
    new Option(flags, description).conflicts('mu')
  const command = giry
    .command('pac')
    .description('how many examples are needed to learn a threshold')
    .option(
      '--mu <distribution>',
      "the examples' distribution: 'exponential(1)', a MeasureSpec, or its .json file"
    )
    .addOption(ofData('--data <file.csv>', 'draw the examples from a column of this file'))
    .addOption(ofData('--column <name>', 'the header of that column'))
    .requiredOption('--target <number>', 'the true threshold', parse.decimal)
    .requiredOption('--epsilon <number>', 'the error that is tolerated, as 0.1 or 1/10', parse.fraction)
    .requiredOption('--delta <number>', 'the chance of failure that is tolerated', parse.fraction)
    .option('--n <index>', "check n + 1 examples instead of the theorem's count", parse.whole)
    .addOption(ofData('--decimal <mark>', "the file's decimal mark").choices(['.', ',']))
    .addOption(ofData('--delimiter <character>', "the file's delimiter"))
    .addOption(ofData('--missing <text>', 'skip cells that hold this, such as NA').argParser(parse.repeated))
  withOutput(command)
    .addHelpText('after', examples(EXAMPLES.pac))
    .action(async (options: parse.PacOptions) => {
      if (options.mu === undefined && (options.data === undefined || options.column === undefined))
        command.error('error: give either --mu, or both --data and --column')
      await (await import('./pac.js')).pacCommand(options)
    })
}

const addRun = (giry: Command): void => {
  const command = giry
    .command('run')
    .description("the distribution of a file's default export, a Measure")
    .argument('<model>', 'a .ts or .js file')
    .addOption(new Option('--method <name>', 'how to run it').choices(parse.METHODS).default('auto'))
    .option('--seed <seed>', 'a number or a text', parse.seed, 1)
    .option('--n <count>', 'samples, particles, or kept draws per chain', parse.whole)
    .option('--chains <count>', 'Markov chains, or particle filters', parse.whole)
    .option('--warmup <count>', 'draws that tune each chain', parse.whole)
    .option('--target-acceptance <rate>', 'for nuts; nearer 1 means fewer divergences', parse.decimal)
    .option('--budget <units>', 'the work that an exact pass, or one run, may take', parse.whole)
    .option('--tolerance <mass>', 'the mass that an exact method may leave unexplored', parse.decimal)
    .addOption(
      new Option('--weights <kind>', 'the arithmetic of an exact method').choices(['rational', 'float'])
    )
    .addOption(
      new Option('--densities <rule>', 'for runs that observe more densities than others').choices([
        'fewest',
        'multiply'
      ])
    )
    .option('--data <file.csv>', 'give its rows to the model, which is then a function')
    .addOption(new Option('--decimal <mark>', "the file's decimal mark").choices(['.', ',']))
    .option('--delimiter <character>', "the file's delimiter")
    .option('--missing <text>', 'count cells that hold this as empty, such as NA', parse.repeated)
    .option(
      '--draws <file.csv>',
      'also write the draws as CmdStan does, a file for each chain',
      parse.csvFile
    )
    .option('--component <name>', 'chart this number of the draws; may be repeated', parse.repeated)
  withOutput(command)
    .addHelpText('after', examples(EXAMPLES.run))
    .action(async (file: string, options: parse.RunOptions) =>
      (await import('./run.js')).runCommand(file, options)
    )
}

const addNetwork = (giry: Command): void => {
  const command = giry
    .command('network')
    .description('the distribution of one node of a Bayesian network')
    .argument('<network>', 'a BIF, XMLBIF, Hugin .net, GeNIe .xdsl or JSON file, plain or .gz')
    .requiredOption('--query <node>', 'the node to ask about')
    .option('--given <node=state>', 'evidence; may be repeated', parse.assignment)
  withOutput(command)
    .addHelpText('after', examples(EXAMPLES.network))
    .action(async (file: string, options: parse.NetworkOptions) =>
      (await import('./network.js')).networkCommand(file, options)
    )
}

const addWorker = (giry: Command): void => {
  giry
    .command('worker')
    .description('do the pieces of runs that giry-ts/queue sends')
    .addOption(new Option('--redis <url>', "the queue's server").env('GIRY_REDIS').makeOptionMandatory())
    .option('--root <folder>', 'load only the models under this folder', '.')
    .option('--threads <count>', 'pieces at a time; by default one for each core', parse.whole)
    .addHelpText('after', examples(EXAMPLES.worker))
    .action(async (options: parse.WorkerOptions) => (await import('./worker.js')).workerCommand(options))
}

/** The command line. A wrong call throws a `CommanderError`, after its message is printed. */
export const program = (): Command => {
  const { version } = createRequire(import.meta.url)('giry-ts/package.json') as { version: string }
  const giry = new Command('giry')
    .description('Exact and sampled answers about probabilistic programs.')
    .version(version)
    .exitOverride()
    .configureOutput({
      outputError: (text, write) => write(`${printable(text.trim().replaceAll('\n', ' '))}\n`)
    })
    .addHelpText('after', examples(Object.values(EXAMPLES).flat()))
    .addHelpText('after', '\nExit status: 0 for an answer, 1 for bad input or a refusal, 2 for a wrong call.')
  for (const add of [addPac, addRun, addNetwork, addWorker]) add(giry)
  return giry
}
