// Starting the support agent on a ticket, and the investigations so far.

import {base64, get, may, post} from '../api.js';
import {draft, dropDrafts} from '../drafts.js';
import {card, disclosure, empty, field, form, go, h, header, later, link, live, prose, table, time, views} from '../ui.js';
import {going, listed, standing} from '../work.js';
import {investigation, subjectOf} from './investigation.js';

const maxFiles = 4;
const maxFileBytes = 7 << 20;

export default function support({id, view = '', user}, signal) {
  if (id) return investigation(id, signal);
  return [
    header('Support', 'The agent reads a ticket, the person’s history and your documents, and drafts a cited reply or proposes a refund.'),
    may('write') && [views('support', {view}, 'view', [['', 'Type a ticket'], ['helpdesk', 'From the helpdesk']]), start(view === 'helpdesk', user)],
    later(live(signal, earlier)),
  ];
}

function start(fromHelpdesk, user) {
  const files = h('input', {type: 'file', multiple: true, accept: 'image/*,audio/*'});
  const submit = async values => {
    const run = await post('/api/tasks/run', {...values, attachments: await attached([...files.files])});
    if (!fromHelpdesk) dropDrafts('ticket');
    go('support', {id: run.id});
  };
  return form({class: 'card'}, submit,
    fromHelpdesk
      ? field('Ticket’s id or URL', h('input', {name: 'ticket', required: true, autocomplete: 'off', placeholder: '4711'}))
      : field('Ticket', draft('ticket', h('textarea', {
        name: 'ticket_text', rows: 6, required: true, dir: 'auto',
        placeholder: 'From: Ada <ada@example.com>\nSubject: Export\n\nMy CSV export times out.',
      }))),
    Object.assign(disclosure('Person and attachments', h('div', {class: 'fields'},
      field('Person’s id', h('input', {name: 'user_id', value: user, autocomplete: 'off', placeholder: 'By default, found by address'})),
      field('Images or voice notes (needs a model)', files))), {open: Boolean(user)}),
    h('div', {class: 'row'}, h('button', {class: 'primary'}, 'Investigate'), h('span', {class: 'muted grow'}, fromHelpdesk
      ? 'Under the default policy, nothing is sent or paid until a person approves it.'
      : 'A typed ticket ends in a draft. Nothing is sent.')));
}

function attached(files) {
  if (files.length > maxFiles) throw new Error(`attach at most ${maxFiles} files`);
  const large = files.find(file => file.size > maxFileBytes);
  if (large) throw new Error(`the file ${large.name} is over ${maxFileBytes >> 20} MiB`);
  return Promise.all(files.map(async file => ({name: file.name, content: await base64(file)})));
}

async function earlier() {
  const {runs: all} = await get('/api/runs', {limit: listed});
  const runs = all.filter(run => run.agent === 'support');
  const cut = all.length >= listed;
  if (runs.length === 0 && !cut) {
    return {nodes: empty('No investigations yet', ['The agent answers from your ', link('documents', 'documents'), ' for customers, so add a handbook first.'],
      'tome kb add handbook.md')};
  }
  const title = cut ? `Investigations among the latest ${listed} runs` : 'Investigations';
  return {again: runs.some(going), nodes: card(title, table(['Ticket', 'Status', 'Started'], runs.map(run => [
    [link(subjectOf(run), 'support', {id: run.id}), run.summary && h('p', {class: 'muted brief'}, prose(run.summary))],
    standing(run.status),
    time(run.started_at),
  ])))};
}
