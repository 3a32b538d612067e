// The reader's own notes, to keep or dismiss.

import {get} from '../api.js';
import {empty, header, link, muted} from '../ui.js';
import {longTimeline, memoryEntry, noteButtons} from './memory.js';

export default async function notes() {
  const {memories, more} = await get('/api/memories', {type: 'note'});
  return [
    header('Notes',
      'What you said that may be for one task only. A note is packed for you alone, until it expires. Keep makes it stand like any other memory.'),
    memories.length > 0 ? longTimeline(memories, entry) : empty('You have no notes', 'They come from your conversations with agents, or from a terminal.',
      'tome remember "Add no library for the upload fix" --type note'),
    more && muted('These are the newest 1,000.'),
  ];
}

const entry = note => memoryEntry(note, noteButtons(note), note.conflicts_with.length > 0 &&
  muted(`It is in conflict with ${note.conflicts_with.join(', ')}. `, link('Review', 'review'), ' settles a conflict with a standing memory.'));
