// The knowledge base: what is in it, adding to it, and searching it.

import {base64, get, may, post, session} from '../api.js';
import {
  badge, button, card, citation, confirmed, count, empty, h, header, later, list, live, muted, prose, reload, searchForm, table, time, toast,
} from '../ui.js';

const maxBytes = 20 << 20;
const tones = {ready: 'good', pending: 'warn', failed: 'bad'};

export default async function documents({q = ''}, signal) {
  return [
    header('Documents', 'Manuals, policies and notes. Answers cite them by page or heading. The support agent quotes only those for customers.'),
    searchForm('documents', {q}, 'q', 'Search the documents', 'Search'),
    q.trim() && later(search(q)),
    may('write') && dropZone(),
    await live(signal, listing),
  ];
}

const dropZone = () => h('label', {
  class: 'drop', 'aria-busy': waiting > 0 && 'true',
  ondragover: event => event.preventDefault(),
  ondrop(event) {
    event.preventDefault();
    enqueue([...event.dataTransfer.files]);
  },
},
h('input', {type: 'file', multiple: true, 'aria-label': 'Documents to add', onchange: ({target}) => { enqueue([...target.files]); target.value = ''; }}),
h('strong', {}, 'Choose files, or drop them here'),
h('span', {class: 'muted'}, 'Markdown, HTML, PDF, Word (.docx) or text, up to 20 MiB each. A file replaces the document of its name.'));

// Files go up one at a time, to the project that they were chosen for, whichever page is open by then.
let queue = Promise.resolve();
let waiting = 0;

function enqueue(files) {
  const {project} = session;
  document.querySelector('.drop').ariaBusy = files.length + waiting > 0;
  for (const file of files) {
    if (waiting++ > 0) toast(`${file.name} is queued.`, 'accent');
    queue = queue.then(() => upload(file, project)).then(() => --waiting === 0 && document.querySelector('.drop') && reload());
  }
}

addEventListener('beforeunload', event => waiting > 0 && event.preventDefault());

async function upload(file, project) {
  try {
    if (file.size > maxBytes) throw new Error('it is over 20 MiB');
    const added = await post('/api/documents', {project_id: project, name: file.name, content: await base64(file)});
    if (added.state === 'failed') throw new Error(added.error);
    toast(added.unchanged ? `${added.name} is unchanged.` : `Uploaded ${added.name}.`);
  } catch (error) {
    toast(`${file.name} was not added: ${error.message}`, 'bad');
  }
}

async function remove(name) {
  if (!await confirmed(`Remove ${name}? Answers will no longer cite it.`, 'Remove')) return;
  await post('/api/documents/remove', {name});
  toast(`Removed ${name}.`);
  reload();
}

function audience(doc) {
  const open = doc.audience !== 'staff';
  const change = async () => {
    if (!open && !await confirmed(`Let the support agent quote ${doc.name} to customers?`, 'Let it quote')) return;
    await post('/api/documents/audience', {name: doc.name, audience: open ? 'staff' : 'customers'});
    reload();
  };
  return h('div', {class: 'row audience'}, badge(open ? 'customers' : 'staff', open ? 'accent' : ''),
    may('write') && button(open ? 'Keep to staff' : 'Open to customers', change, 'quiet'));
}

async function listing() {
  const {documents} = await get('/api/documents');
  return {
    again: documents.some(doc => doc.state === 'pending'),
    nodes: documents.length === 0 ? empty('No documents yet', 'Add one above, or from a terminal.', 'tome kb add handbook.pdf') : card('',
      table(['Document', 'For', 'State', 'Size', 'Added', ''], documents.map(doc => [
        [h('div', {}, doc.title || doc.name),
          h('div', {class: 'muted'}, [doc.title && doc.name, doc.error, doc.notice].filter(Boolean).join(' · '))],
        audience(doc),
        badge(doc.state, tones[doc.state]),
        [doc.pages && count(doc.pages, 'page'), count(doc.chunks, 'passage')].map(size => size && h('div', {class: 'whole'}, size)),
        time(doc.saved_at),
        may('write') && button('Remove', () => remove(doc.name), 'quiet'),
      ]))),
  };
}

async function search(query) {
  const {results} = await post('/api/search', {query, layer: 'document'});
  return results.length === 0 ? muted('No passage matches.') : card(count(results.length, 'passage'),
    list(results, ({path, page, heading, text}) => [h('h3', {}, citation({path, page, heading})), h('p', {class: 'text'}, prose(text))]));
}
