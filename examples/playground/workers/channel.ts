/**
 * Answers the page's requests, over the port that the frame hands in. The port stays out of a program's reach, and
 * the worker's own way of posting is taken away, so that no program can flood the page and jam its Stop button.
 */
export const serve = <Request, Reply>(
  handle: (request: Request, send: (reply: Reply) => void) => void
): void => {
  onmessage = ({ ports: [port] }) => {
    const send = port.postMessage.bind(port)
    onmessage = null
    Reflect.deleteProperty(globalThis, 'postMessage')
    port.onmessage = ({ data }) => handle(data, send)
  }
}
