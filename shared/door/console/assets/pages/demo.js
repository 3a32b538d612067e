// The recovery demo. Its installation is gone when it answers, so nothing here links to a page.

import {post} from '../api.js';
import {parseKeys, verify} from '../dsse.js';
import {badge, button, card, disclosure, h, muted} from '../ui.js';
import {timeline} from './timeline.js';
import {signatureFacts, verifier} from './verifier.js';

const tones = {crash: 'bad', deny: 'bad', resume: 'accent', lesson: 'accent', wait: 'warn', send: 'good', verify: 'good'};

export async function demo(close) {
  const {story, runs: [first, ...others], receipt, key} = await post('/api/demo/failure-recovery', {project_id: undefined});
  return h('section', {class: 'stack demo'},
    h('div', {class: 'row apart'},
      h('div', {class: 'grow'}, h('h2', {tabindex: -1}, 'The recovery demo'),
        muted('The real agent ran on made-up tickets, in a temporary installation. Your projects are untouched.')),
      button('Close', close)),
    h('div', {class: 'columns'},
      h('div', {class: 'stack'},
        card('What happened', h('ol', {class: 'list scenes'},
          story.map(scene => h('li', {}, h('div', {}, badge(scene.name, tones[scene.name])), h('p', {}, scene.text))))),
        verifier({
          lead: 'The first run’s receipt, against the key that was made for this demo.',
          keys: {read: () => parseKeys(key.pem)},
          check: async keys => ['The signature is good.', signatureFacts(await verify(receipt, keys))],
        })),
      card(first.contract.goal, timeline(first), others.map(run => disclosure(`Then: ${run.contract.goal}`, timeline(run))))));
}
