// A program in the fragment of a URL: UTF-8, deflated with a checksum, in base64url.

export const MAX_LINK_BYTES = 1_000_000

export const pack = async (program: string): Promise<string> => {
  const text = new Blob([program])
  if (text.size > MAX_LINK_BYTES) throw new Error('A link holds at most 1 MB of program.')
  const deflated = new Response(text.stream().pipeThrough(new CompressionStream('deflate')))
  const bytes = new Uint8Array(await deflated.arrayBuffer())
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''))
    .replaceAll('+', '-')
    .replaceAll('/', '_')
    .replaceAll('=', '')
}

export const unpack = async (packed: string): Promise<string> => {
  let size = 0
  const capped = new TransformStream<Uint8Array, Uint8Array>({
    transform: (chunk, output) =>
      (size += chunk.length) > MAX_LINK_BYTES ? output.error() : output.enqueue(chunk)
  })
  try {
    const binary = atob(packed.replaceAll('-', '+').replaceAll('_', '/'))
    const deflated = new Blob([Uint8Array.from(binary, (character) => character.charCodeAt(0))])
    const inflated = deflated.stream().pipeThrough(new DecompressionStream('deflate'))
    return await new Response(inflated.pipeThrough(capped)).text()
  } catch {
    throw new Error(
      size > MAX_LINK_BYTES
        ? 'This link holds more than 1 MB of program, so it was not opened.'
        : 'This link is damaged, perhaps cut short. Ask for the whole of it.'
    )
  }
}
