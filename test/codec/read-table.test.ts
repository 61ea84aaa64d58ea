import { readTable } from 'giry-ts/codec'
import * as t from 'io-ts'
import { describe, expect, it } from 'vitest'
import { readUntypedTable } from '../../src/codec/csv/untyped-table.js'

const COLUMNS = { shop: t.string, sales: t.number, open: t.boolean }
const ROWS = [
  { shop: '007', sales: 1.5, open: true },
  { shop: 'Shop', sales: 1234, open: false }
]
const read = (...args: Parameters<typeof readTable>) => {
  const result = readTable(...args)
  return result._tag === 'Right' ? result.right : result.left.message
}

describe('readTable', () => {
  it.for([
    'shop,sales,open\n007,1.5,true\nShop,1234,false',
    '\ufeffShop sales;;;\r\n\r\nid; SHOP ;Open;Sales\r\n1;007;Yes;1,5\r\n;;;\r\n2;"Shop";no;1.234,0\r\n',
    'open\tsales\tshop\n1\t15e-1\t007\n0\t1 234\tShop\n\n'
  ])('reads %j', (csv) => {
    expect(read(csv, COLUMNS)).toEqual(ROWS)
    expect(read(Buffer.from(csv, 'utf16le'), COLUMNS)).toEqual(ROWS)
  })

  it('follows unions, refinements and codecs of text', () => {
    const date = new t.Type(
      'date',
      (x) => x instanceof Date,
      (x, context) => (typeof x === 'string' ? t.success(new Date(x)) : t.failure(x, context)),
      String
    )
    const columns = {
      n: t.Int,
      size: t.keyof({ S: null, L: null }),
      gap: t.union([t.number, t.null]),
      day: date
    }
    expect(
      read('n,size,gap,day\n"1,200",S,NA,1970-01-02\n"1,000,000",L,2,1970-01-01', columns, {
        missing: ['NA']
      })
    ).toEqual([
      { n: 1200, size: 'S', gap: null, day: new Date(86_400_000) },
      { n: 1e6, size: 'L', gap: 2, day: new Date(0) }
    ])
  })

  it.for([
    ['a,x,true', "row 2, column 'sales': 'x' is not of type number"],
    ['a,1,true\nb,,true', "row 3, column 'sales': the cell is empty"],
    ['a,$5,true', "'$5' has the currency sign '$'"],
    ['a,1,maybe', "row 2, column 'open': 'maybe' is not of type boolean"],
    ['a,1,2', "row 2, column 'open': '2' is not of type boolean"],
    ['a,"1,234",true', "row 2, column 'sales': '1,234' is ambiguous"],
    ['a,1,true\nTotal,1,true', "row 3: 'Total' marks a summary"],
    ['', 'no rows below it']
  ])('refuses the rows %j', ([rows, message]) =>
    expect(read(`shop,sales,open\n${rows}`, COLUMNS)).toContain(message)
  )

  it('takes a missing number for missing however it is written, but not a text that looks like it', () => {
    const [csv, options] = ['x;code\n-200,0;-200,0\n1,5;a\n2;b', { missing: ['-200'] }]
    const [first] = read(csv, { x: t.union([t.number, t.null]), code: t.string }, options)
    expect(first).toEqual({ x: null, code: '-200,0' })
    expect(read(csv, { x: t.number }, options)).toContain("the cell is '-200,0'")
    expect(readUntypedTable(csv, options).withGaps).toEqual(['x'])
  })

  it('names the column that is missing', () => {
    expect(read('shop,sale,open\na,1,true', COLUMNS)).toMatch(/no column 'sales'. The nearest is 'sale'/)
  })

  it('keeps any header as a field', () => {
    const [row] = read('__proto__,name\n1,a', { ['__proto__']: t.number, name: t.string })
    expect(Object.entries(row)).toEqual([
      ['__proto__', 1],
      ['name', 'a']
    ])
  })
})

describe('a table without codecs', () => {
  it('has numbers, booleans, text and gaps', () => {
    expect(readUntypedTable('Survey\n\n"",x,ok,who\n1,1.5,TRUE,a\n2,,FALSE,7\n3,2,true,b', {})).toEqual({
      rows: [
        { x: 1.5, ok: true, who: 'a' },
        { x: undefined, ok: false, who: '7' },
        { x: 2, ok: true, who: 'b' }
      ],
      withGaps: ['x']
    })
  })

  it('refuses a slip among numbers, and a file with no header', () => {
    expect(() => readUntypedTable('x,y\n1,1\n2,2\n3,o', {})).toThrow(
      /row 4, column 'y': 'o' is not of type number/
    )
    expect(() => readUntypedTable('1,2\n3,4', {})).toThrow(/no header/)
  })
})
