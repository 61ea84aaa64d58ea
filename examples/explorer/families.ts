/** A kind of distribution that the page offers, with its parameters and their first values. */
export interface Family {
  readonly label: string
  readonly parameters: Readonly<Record<string, number>>
}

export const families = {
  dirac: { label: 'Atom', parameters: { at: 0.5 } },
  uniform: { label: 'Uniform', parameters: { lo: 0, hi: 1 } },
  normal: { label: 'Normal, cut at 0', parameters: { mean: 0.5, sd: 0.15 } },
  exponential: { label: 'Exponential', parameters: { rate: 2 } },
  gamma: { label: 'Gamma', parameters: { shape: 2, rate: 4 } },
  beta: { label: 'Beta', parameters: { a: 2, b: 5 } },
  logNormal: { label: 'Log-normal', parameters: { mu: -1, sigma: 0.5 } },
  uniformInt: { label: 'Uniform integers', parameters: { lo: 1, hi: 6 } },
  binomial: { label: 'Binomial', parameters: { n: 10, p: 0.3 } },
  poisson: { label: 'Poisson', parameters: { rate: 3 } }
} satisfies Record<string, Family>

export type FamilyName = keyof typeof families

export const isFamily = (name: string): name is FamilyName => Object.hasOwn(families, name)
