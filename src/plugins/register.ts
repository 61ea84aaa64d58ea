/**
 * Makes Node compile the files that start with 'use giry': `node --import giry-ts/register model.mjs`.
 * @module giry-ts/register
 */
import { install } from './install.js'

install()
