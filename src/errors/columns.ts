/** The lines of a table for a terminal. The first column is set to the left, and the others to the right. */
export const inColumns = (rows: ReadonlyArray<ReadonlyArray<string>>): string[] => {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)))
  return rows.map((row) =>
    row
      .map((cell, column) => (column === 0 ? cell.padEnd(widths[0]) : cell.padStart(widths[column])))
      .join('  ')
      .trimEnd()
  )
}

/** A number to so many significant digits. */
export const rounded = (x: number, digits: number = 4): string => String(Number(x.toPrecision(digits)))
