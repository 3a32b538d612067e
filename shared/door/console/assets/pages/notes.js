// The reader's own notes, to keep or dismiss.

import {get} from '../api.js';
import {button, card, empty, fill, h, header, href} from '../ui.js';
import {badges, byline, memoryText, noteButtons} from './memory.js';

const atFirst = 100;

export default async function notes() {
  const {memories, more} = await get('/api/memories', {type: 'note'});
  const list = h('div', {class: 'stack'});
  const show = limit => fill(list, h('ol', {class: 'timeline'}, memories.slice(0, limit).map(entry)),
    memories.length > limit && h('div', {}, button('Show older', () => show(limit + atFirst))));
  return [
    header('Notes',
      'What you said that may be for one task only. A note is packed for you alone, until it expires. Keep makes it stand like any other memory.'),
    memories.length > 0 ? show(atFirst) : empty('You have no notes', 'They come from your conversations with agents, or from a terminal.',
      'tome remember "Add no library for the upload fix" --type note'),
    more && h('p', {class: 'muted'}, 'These are the newest 1,000.'),
  ];
}

const entry = note => h('li', {class: note.status}, card('', h('div', {class: 'stack tight'},
  h('div', {class: 'row apart'}, h('div', {class: 'row'}, badges(note)), noteButtons(note)),
  memoryText(note), byline(note),
  note.conflicts_with.length > 0 && h('p', {class: 'muted'}, 'It is in conflict with ', note.conflicts_with.join(', '), '. ',
    h('a', {href: href('review')}, 'Review'), ' settles a conflict with a standing memory.'))));
