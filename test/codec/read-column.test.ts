import fc from 'fast-check'
import { readColumn } from 'giry-ts/codec'
import { describe, expect, it } from 'vitest'
import { expectLeft, right } from './support.js'

const read = (csv: string | Uint8Array, name = 'x', options = {}) => right(readColumn(csv, name, options))

describe('readColumn', () => {
  it('reads the same numbers however the file was saved', () => {
    const style = fc.record({
      delimiter: fc.constantFrom(',', ';', '\t', '|'),
      mark: fc.constantFrom('.', ','),
      end: fc.constantFrom('\n', '\r\n', '\r'),
      encoding: fc.constantFrom('utf8', 'utf16le', 'utf16be', 'latin1'),
      title: fc.constantFrom([], ['Größe'], ['A survey, of 2024', ''], ['sep=;']),
      header: fc.constantFrom('Größe', ' größe ', 'GRÖSSE'),
      place: fc.integer({ min: 0, max: 2 }),
      bom: fc.boolean(),
      quoted: fc.boolean(),
      gaps: fc.boolean()
    })
    const numbers = fc.array(
      fc.integer({ min: -1e7, max: 1e7 }).map((n) => n / 100),
      { minLength: 1 }
    )
    const property = fc.property(style, numbers, (s, values) => {
      const quote = (cell: string) => (s.quoted || cell.includes(s.delimiter) ? `"${cell}"` : cell)
      const row = (cell: string, others: string[]) =>
        others.toSpliced(s.place, 0, cell).map(quote).join(s.delimiter)
      const rows = values.flatMap((x, i) => [
        row(String(x).replace('.', s.mark), [String(i), 'Zoë, A']),
        ...(s.gaps ? ['', s.delimiter.repeat(2)] : [])
      ])
      const text =
        (s.bom && s.encoding !== 'latin1' ? '\ufeff' : '') +
        [...s.title, row(s.header, ['id', 'who']), ...rows].join(s.end)
      const bytes =
        s.encoding === 'utf16be' ? Buffer.from(text, 'utf16le').swap16() : Buffer.from(text, s.encoding)
      expect(read(bytes, 'Größe')).toEqual(values)
    })
    fc.assert(property, { seed: 1, numRuns: 500 })
  })

  it.each([
    ['x\n1,5\n2,25', [1.5, 2.25]],
    ['x\n1,234\n2,5', [1.234, 2.5]],
    ['x\n1.234\n2.345', [1.234, 2.345]],
    ['x;y\n1,234;0,5', [1.234]],
    ['x;y\n1.234;0.5', [1.234]],
    ['x\n"1,234"\n"2,000.5"', [1234, 2000.5]],
    ['x;y\n1.234;a\n2.000,5;b', [1234, 2000.5]],
    ["x\n1 234,5\n1'000\n−2\n1e-3\n+,5", [1234.5, 1000, -2, 0.001, 0.5]],
    ['a, x\n1, "2.5"', [2.5]],
    ['a,x\n"two\nlines",1\n"say ""hi""",2', [1, 2]],
    [',x,label\n0,1.5,x\n1,2,y', [1.5, 2]],
    ['X,x\n1,2', [2]],
    ['a,x\n1,2,\n3,4,', [2, 4]],
    ['x,,\na,x,b\n1,2,3', [2]]
  ])('reads %j', (csv, values) => expect(read(csv)).toEqual(values))

  it('reads the characters that Windows-1252 has and Latin-1 lacks', () =>
    expect(read(Uint8Array.of(0x80, 10, 49), '€')).toEqual([1]))

  it('lists the rows of empty cells, and never reads them as 0', () => {
    const column = read('a,x\n1,5\n2,\n\n3, \n4\n5,NA\n6,7\n', 'x', { missing: ['NA'] })
    expect([column, column.skipped]).toEqual([
      [5, 7],
      [3, 5, 6, 7]
    ])
    expect(read('x\n1\n\n2\n\n').skipped).toEqual([3])
  })

  it('lets the caller settle what is ambiguous', () => {
    expect(read('x\n1,234', 'x', { decimal: ',' })).toEqual([1.234])
    expect(read('x\n1,001\n2.5', 'x', { decimal: '.' })).toEqual([1001, 2.5])
    expect(read('a:x\n1:2', 'x', { delimiter: ':' })).toEqual([2])
  })

  it.each([
    ['x\n5\n"1,234"', 'row 3', "'1,234' is ambiguous"],
    ['x\n1.5\n"1,234"', 'row 3', 'ambiguous'],
    ['x;y\n1.234;a', 'row 2', 'ambiguous'],
    ['x\n1.5\n2,5', 'row 3', "'1.5' in row 2"],
    ['title\n\nx\n1\nabc', 'row 5', "'abc' is not a number"],
    ...['0x10', 'Infinity', 'NaN', '5%', '1.2.3', '1 2', '1,23,4', '2024-01-02'].map((cell) => [
      `x\n${cell}`,
      'row 2',
      cell
    ]),
    ['x\n1e999', 'row 2', 'too large'],
    ['x,y\n1,5,2', 'row 2', '3 cells'],
    ['x,y\n1,2\n1,5,', 'row 3', '3 cells'],
    ['x, cm;y, cm\n1,5;2,5', 'no column', "'x, cm'"],
    ['x,y\n1,"a\n2,b', 'row 2', 'quoted'],
    ['x\ty\n1\t"\n2\t"\n3\tc', 'row 2', 'swallow'],
    ['y\tx\tz\n"\t1\n"\t2\tc', 'row 2', 'swallow'],
    ['x\ty\n1\t"so\n2\tb\n\n3\tthere"', 'row 2', 'swallow'],
    ['x,y,z\n0,a,b\n1,",b\n2,",c', 'row 3', 'swallow'],
    ['x\n"US$32,370.00"', 'row 2', "currency sign 'US$'"],
    ['x;y\n-1,5 €;1', 'row 2', "currency sign '€'"],
    ['x\n12%', 'row 2', "unit '%'"],
    ['x\nEUR 12', 'row 2', "currency code 'EUR'"],
    ['x\n#DIV/0!', 'row 2', 'option missing'],
    ['x\nNA', 'row 2', 'option missing'],
    ['a,x\nb,1\nTotal,1', 'row 3', 'summary'],
    ['x,x\n1,2', 'columns 1 and 2', 'Rename'],
    ['x\n\n', 'no numbers', "'x'"],
    ['1,2\n3,4', 'no header', "'x'"],
    ['', 'empty', 'file'],
    ['PK\x03\x04\x14\0', 'not text', 'CSV'],
    ['x\n\x1b[2J', 'row 2', '\\u001b[2J']
  ])('refuses %j', (csv, ...parts) => expectLeft(readColumn(csv, 'x'), ...parts))

  it('still reads quoted cells of several lines', () => {
    expect(read('x,y\n1,"High St\nLeeds, UK"\n2,"\nb, c\n"')).toEqual([1, 2])
    expect(read('x\ty\n1\t"a\nb"\n2\t"a\tb\nc"')).toEqual([1, 2])
  })

  it('skips a missing number however it is written', () => {
    const column = read('x;y\n-200,0;1\n;1\n1,5;1\n-200;1\n-200,000;1\n-200,5;1', 'x', { missing: ['-200'] })
    expect([column, column.skipped]).toEqual([
      [1.5, -200.5],
      [2, 3, 5, 6]
    ])
    expect(read('x\n"9,999"\n"1,000.5"\n0\n00', 'x', { missing: ['9999.0', '00'] })).toEqual([1000.5, 0])
  })

  it('suggests the nearest column, and lists them', () =>
    expectLeft(readColumn('My data\nid;height\n1;2,5', 'hieght'), "nearest is 'height'", "['id', 'height']"))

  it('refuses a file past the limit', () => expectLeft(readColumn(new Uint8Array(250_000_001), 'x'), 'limit'))

  it('loses nothing where a long file is cut into chunks', () => {
    const values = Array.from({ length: 300_000 }, (_, i) => i / 4)
    expect(read(`a,x\n${values.map((x) => `"a ""b""\nc","${x}"`).join('\n')}`).join()).toBe(values.join())
  })
})
