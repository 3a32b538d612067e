// One memory, as the pages show it.

import {caller, may, post} from '../api.js';
import {focusOn, keep} from '../focus.js';
import {symbolLink} from '../source.js';
import {badge, button, card, code, day, fileLink, fill, h, link, prose, reload, time, toast} from '../ui.js';

export const memoryLink = id => link(id, 'decisions', {id});

export const memoryText = memory => h('p', {class: 'memory-text text'}, memory.text ? prose(memory.text) : h('em', {class: 'muted'}, 'Forgotten'));

export const memoryLine = memory => [
  memoryLink(memory.id), ' ', prose(memory.text), memory.unreviewed && [' ', badge('unreviewed', 'warn')],
  memory.needs_review && [' ', badge('needs review', 'warn')], memory.conflicts_with.length > 0 && [' ', badge('in conflict', 'bad')],
];

const onlyHere = {
  replaces: 'replaces a shared memory only locally', missing: 'its file is not on this branch', replaced: 'replaced only locally',
  retired: 'retired only locally', restored: 'restored only locally', confirmed: 'confirmed only locally', forgotten: 'its file still has the text',
};

/** The command that tells the team of a memory. The console has no checkout to write the file in. */
export const shareCommand = ({id, unshared}) => unshared && unshared !== 'replaced' && `tome memory ${unshared === 'forgotten' ? 'unshare' : 'share'} ${id}`;

function badges(memory) {
  const {component, branch, person} = memory.scope;
  return [
    badge(memory.type, 'accent'),
    memory.status !== 'active' && badge(memory.status),
    memory.status === 'active' && [memory.conflicts_with.length > 0 && badge('in conflict', 'bad'), memory.needs_review && badge('needs review', 'warn')],
    memory.status === 'active' && memory.may_last && badge('may be meant to last', 'warn'),
    memory.unreviewed ? badge('unreviewed', 'warn') : memory.files && badge('shared', 'good'),
    memory.unshared !== 'new' && memory.unshared && badge(onlyHere[memory.unshared], 'warn'),
    component && badge(component), branch && badge(`on ${branch}`), person && memory.type !== 'note' && badge(`for ${person}`),
  ];
}

function ending({type, status, expires_at: at}) {
  if (!at || !['active', 'expired'].includes(status)) return false;
  if (type !== 'note') return h('span', {}, 'until ', time(new Date(new Date(at) - 1000).toISOString()));
  return h('span', {}, status === 'active' ? 'expires ' : 'ended ', day(at));
}

export const byline = memory => h('p', {class: 'muted byline'},
  h('span', {}, memoryLink(memory.id)),
  memory.author && h('span', {}, memory.author, memory.by_agent && '’s agent'),
  memory.observed_at ? time(memory.said_at ?? memory.observed_at) : code(memory.source_ref),
  ending(memory),
  memory.anchors.map(({path, symbol}) => h('span', {}, fileLink(path), symbol && [' · ', symbolLink(path, symbol)])));

export const describe = memory => h('div', {class: 'stack tight'}, h('div', {class: 'row'}, badges(memory)), memoryText(memory), byline(memory));

/** A memory's place on a timeline. */
export const memoryEntry = (memory, buttons, ...below) => h('li', {class: memory.status}, card('',
  h('div', {class: 'stack tight'},
    h('div', {class: 'row apart'}, h('div', {class: 'row'}, badges(memory)), h('div', {class: 'row'}, buttons)), memoryText(memory), byline(memory)),
  below));

/** A timeline of many items, which shows a hundred more at a time. */
export function longTimeline(items, draw) {
  const step = 100;
  const place = h('div', {class: 'stack'});
  const show = (shown = history.state?.shown ?? step) => fill(place, h('ol', {class: 'timeline'}, items.slice(0, shown).map(draw)),
    items.length > shown && h('div', {}, button('Show older', () => {
      keep({shown: shown + step});
      focusOn(show().querySelectorAll('.card')[shown]);
    })));
  return show();
}

/** Asks for a change to a memory, says so, and draws the page again, as it does if that turns out to be stale. */
export async function change(request, done) {
  const memory = await post('/api/memories/change', request).catch(error => {
    if (error.code === 'conflict') reload();
    throw error;
  });
  toast(done);
  reload();
  return memory;
}

/** A button that changes a memory, if the token may. */
export const changeButton = (label, request, done, kind) => may('write') && button(label, () => change(request, done), kind);

/** Why the caller cannot forget a memory, if that is so. */
export function whyNotForget({id, author, source_ref: source}) {
  if (id.startsWith('r')) return `It comes from \`${source}\`, so it cannot be forgotten here. Remove it there, or retire it.`;
  if (id.startsWith('s')) return `It comes from \`${source}\`, so it cannot be forgotten here. \`tome memory unshare ${id}\` removes that file.`;
  return author !== caller.name && !may('admin') && `Only ${author} or an admin may forget it.`;
}

export const noteButtons = ({id}) => [
  changeButton('Keep', {id, action: 'confirm'}, `Kept ${id}, which now stands.`),
  changeButton('Dismiss', {id, action: 'retire'}, `Dismissed ${id}.`, 'quiet'),
];

export const retireButton = ({id}, kind) => changeButton('Retire', {id, action: 'retire'}, `Retired ${id}.`, kind);
