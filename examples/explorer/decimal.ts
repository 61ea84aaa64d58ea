/** Whether the comma could group thousands, as in 1,000. */
export const isAmbiguous = (text: string): boolean => /^\s*[-+]?[1-9]\d{0,2},\d{3}\s*$/.test(text)

/** The text with a point for its decimal comma. Any other text is left as it is. */
export const withPoint = (text: string): string => {
  const pointed = text.replace(',', '.')
  return isAmbiguous(text) || Number.isNaN(Number(pointed)) ? text : pointed
}
