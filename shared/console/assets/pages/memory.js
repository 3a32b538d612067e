// One memory, as the decisions and review pages show it.

import {post} from '../api.js';
import {badge, button, code, fileLink, h, href, prose, reload, time, toast} from '../ui.js';

export const memoryLink = id => h('a', {href: href('decisions', {id})}, id);

export const memoryText = memory => h('p', {class: 'memory-text text'}, memory.text ? prose(memory.text) : h('em', {class: 'muted'}, 'Forgotten'));

export function badges(memory) {
  const {component, branch, person} = memory.scope;
  return [
    badge(memory.type, 'accent'),
    memory.status !== 'active' && badge(memory.status),
    memory.status === 'active' && [memory.conflicts_with.length > 0 && badge('in conflict', 'bad'), memory.needs_review && badge('needs review', 'warn')],
    component && badge(component), branch && badge(`on ${branch}`), person && badge(`for ${person}`),
  ];
}

export const byline = memory => h('p', {class: 'muted byline'},
  h('span', {}, memoryLink(memory.id)),
  memory.author && h('span', {}, memory.author, memory.by_agent && '’s agent'),
  memory.observed_at ? time(memory.observed_at) : code(memory.source_ref),
  memory.anchors.map(({path, symbol}) => h('span', {}, fileLink(path), symbol && ` ${symbol}`)));

/** Asks for a change to a memory, says so, and draws the page again. */
export async function change(request, done) {
  await post('/api/memories/change', request);
  toast(done);
  reload();
}

export const retireButton = ({id}, kind) => button('Retire', () => change({id, action: 'retire'}, `Retired ${id}.`), kind);
