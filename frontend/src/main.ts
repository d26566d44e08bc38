import { mount } from 'svelte'
import './app.css'
import { service } from './api/service.svelte'
import { reportFront } from './agents/front'
import App from './App.svelte'
import { refuseStrayDrops } from './files/dropped'
import { refuseRepeatedClicks } from './lib/clicks'
import { router } from './lib/router.svelte'

// The service goes first: it takes the token out of the address.
service.start()
router.start()
refuseStrayDrops()
refuseRepeatedClicks()
mount(App, { target: document.getElementById('app') ?? document.body })
reportFront()
