import { createContext } from 'svelte'
import type { Client } from './client'

/** The client of the machine that a page is about, as OnMachine sets it. Get it while a component starts. */
export const [getClient, setClient] = createContext<Client>()
