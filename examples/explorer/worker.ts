import { type Question, replyTo } from './analysis.js'

onmessage = ({ data }: MessageEvent<Question>) => postMessage(replyTo(data))
