// What a person must settle: conflicts, and memories whose code has changed.

import {get} from '../api.js';
import {card, commit, count, empty, h, header, notice} from '../ui.js';
import {changeButton, describe, retireButton} from './memory.js';

export default async function review() {
  const [{memories}, {memories: notes}] = await Promise.all(['', 'note'].map(type => get('/api/memories', {review: true, type})));
  const rivals = (newer, others) => others.filter(older => newer.conflicts_with.includes(older.id)).map(older => [older, newer]);
  const pairs = [...notes.flatMap(note => rivals(note, memories)), ...memories.flatMap((newer, i) => rivals(newer, memories.slice(i + 1)))];
  const drifted = memories.filter(memory => memory.needs_review);
  return [
    header('Review', 'Tome does not guess. Until you settle these, agents get them with a warning.'),
    pairs.length + drifted.length === 0 &&
      empty('Nothing needs you', 'Decisions that contradict each other appear here, and so do those whose code has changed since.'),
    pairs.length > 0 && h('h2', {}, count(pairs.length, 'conflict')),
    pairs.map(conflict),
    drifted.length > 0 && h('h2', {}, `${count(drifted.length, 'memory', 'memories')} whose code has changed`),
    drifted.map(drift),
  ];
}

/** Each names the conflict, so that it is refused if that has been settled since the page was drawn. */
const settle = (memory, other) => ({id: memory.id, action: 'confirm', conflict: other.id});

const side = (memory, other) => h('div', {class: 'rival'}, describe(memory),
  h('div', {}, changeButton('Keep this one', {...settle(memory, other), over: other.id}, `${memory.id} now replaces ${other.id}.`, 'primary')));

// Confirming a note would make it stand, so "both hold" is said of the other.
const conflict = ([older, newer]) => card('',
  h('div', {class: 'rivals'}, side(older, newer), side(newer, older)),
  h('div', {class: 'row end optional'},
    changeButton('Both hold', newer.type === 'note' ? settle(older, newer) : settle(newer, older), `${older.id} and ${newer.id} both hold.`)));

// A plain confirmation would settle its conflicts too.
const drift = memory => card('', describe(memory),
  memory.reviews?.map(({reason, commit: at}) => notice('warn', 'Since then, ', reason, at ? [', in ', commit(at)] : ', uncommitted')),
  h('div', {class: 'row optional'},
    memory.conflicts_with.length > 0 ? h('span', {class: 'muted'}, 'Settle its conflict first.')
      : changeButton('It still holds', {id: memory.id, action: 'confirm'}, `Confirmed ${memory.id}.`, 'primary'),
    retireButton(memory)));
