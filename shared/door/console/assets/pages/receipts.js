// The project's chain of receipts, one receipt, and a receipt from elsewhere.

import {get, unless} from '../api.js';
import {follows, parseReceipts, statementOf, verify, verifyChain} from '../dsse.js';
import {back, button, card, code, count, empty, facts, field, h, header, link, linkButton, muted, number, split, table, time, toast, views} from '../ui.js';
import {outcome} from '../work.js';
import {statement} from './statement.js';
import {signatureFacts, verifier} from './verifier.js';

const pageSize = 100;
const maxFileBytes = 8 << 20;

export default async function receipts({id, view = '', after}) {
  if (id) return one(id);
  return [
    header('Receipts', 'Each task ends in a signed statement that names the one before it, so that a change or a gap shows.'),
    views('receipts', {view}, 'view', [['', 'The chain'], ['file', 'Check a file']]),
    view === 'file' ? fromFile() : await chain(after ? Number(after) : await nearTheEnd()),
  ];
}

function download(name, value) {
  const address = URL.createObjectURL(new Blob([JSON.stringify(value), '\n'], {type: 'application/json'}));
  h('a', {href: address, download: name}).click();
  setTimeout(() => URL.revokeObjectURL(address), 60000);
}

/** The chain is listed from its start, so the latest task says where its end is. */
async function nearTheEnd() {
  const latest = (await get('/api/tasks', {limit: 10})).tasks.find(task => task.receipt_id);
  const envelope = latest && await unless(get('/api/receipts/show', {id: latest.receipt_id}), ['not_found']);
  return envelope ? Math.max(0, statementOf(envelope).predicate.chain.sequence - pageSize / 2) : 0;
}

async function wholeChain() {
  const receipts = [];
  for (let more = true; more;) {
    const page = await get('/api/receipts', {after: receipts.at(-1)?.sequence});
    receipts.push(...page.receipts);
    more = page.more;
  }
  return receipts;
}

async function checkChain(envelopes, keys) {
  const head = await verifyChain(envelopes, keys);
  return [
    `A chain of ${count(envelopes.length, 'receipt')}, each signed, in order and with no gap. Keep its head: receipts cut off the end show only against it.`,
    facts([['Head', code(head.digest)]]),
  ];
}

/** A receipt holds its goal only as a digest. This gives a function that finds its task, which has the words. */
async function latestTasks() {
  const {tasks} = await get('/api/tasks');
  return ({id}) => tasks.find(task => task.id === id);
}

async function chain(after) {
  const [{receipts, more}, find] = await Promise.all([get('/api/receipts', {after, limit: pageSize}), latestTasks()]);
  if (receipts.length === 0) {
    return empty('No receipts yet', 'Tome signs one whenever a task or a run ends.', 'tome task run fix-upload-retry -- go test ./upload');
  }
  const turn = (text, to) => linkButton(text, 'receipts', {after: String(to)});
  return [
    verifier({
      lead: 'Checks every signature and every link, from the first receipt on.', file: 'chain.json',
      check: async keys => checkChain((await wholeChain()).map(receipt => receipt.envelope), keys),
    }),
    card('',
      table(['No.', 'Task', 'Outcome', 'Attester', 'Signed'], receipts.toReversed().map(({id, sequence, envelope}) => {
        const {task, run, signed_at: at} = statementOf(envelope).predicate;
        const goal = find(task)?.goal || task.name;
        const about = [h('div', {class: 'brief'}, link(goal, 'receipts', {id})), goal !== task.name && muted(task.name)];
        return [h('span', {class: 'whole'}, number(sequence)), about, outcome(task, run), task.attester, time(at)];
      })),
      h('div', {class: 'row end'},
        more && turn('Newer', receipts.at(-1).sequence), after > 0 && turn('Older', Math.max(0, after - pageSize)),
        button('Download the chain', async () => download('chain.json', {receipts: await wholeChain()})))),
  ];
}

async function one(id) {
  const envelope = await get('/api/receipts/show', {id});
  const {predicate} = statementOf(envelope);
  const {sequence} = predicate.chain;
  const at = async n => n > 0 ? (await get('/api/receipts', {after: n - 1, limit: 1})).receipts[0] : undefined;
  const [previous, next, task] = await Promise.all([at(sequence - 1), at(sequence + 1), latestTasks().then(find => find(predicate.task))]);
  const file = `receipt-${sequence}.json`;
  const check = async keys => {
    const receipt = await verify(envelope, keys);
    follows(receipt, previous && await verify(previous.envelope, keys).catch(error => {
      throw new Error(`its own signature is good, but not that of receipt ${previous.sequence} before it: ${error.message}`);
    }));
    return [`The signature is good, and it ${previous ? `follows receipt ${previous.sequence}` : 'starts the chain'}.`, signatureFacts(receipt)];
  };
  return [
    back('Receipts', 'receipts'),
    header(`Receipt ${number(sequence)}`, task?.goal || predicate.task.name, button('Download', () => download(file, envelope))),
    verifier({lead: 'Checks the Ed25519 signature, and the link to the receipt before.', file, check}),
    split(statement(predicate), card('See also', facts([
      ['Task', link((task ?? predicate.task).name, 'runs', {task: predicate.task.id})],
      ['Run', predicate.run && link('Its steps in full', 'runs', {id: predicate.run.id})],
      ['Before', previous && link(`Receipt ${previous.sequence}`, 'receipts', {id: previous.id})],
      ['After', next && link(`Receipt ${next.sequence}`, 'receipts', {id: next.id})],
    ]))),
  ];
}

function fromFile() {
  const text = h('textarea', {class: 'path', rows: 7, spellcheck: 'false', placeholder: '{"payloadType": "application/vnd.in-toto+json", …}'});
  const load = ({target: {files: [file]}}) => {
    text.value = '';
    if (file?.size > maxFileBytes) return toast(`This page takes ${maxFileBytes >> 20} MiB at most. Use \`tome receipt verify\`.`, 'bad');
    const reader = new FileReader(); // unlike file.text(), it heeds a UTF-16 byte order mark
    reader.onload = () => { text.value = reader.result; };
    reader.onerror = () => toast('The file cannot be read.', 'bad');
    return file && reader.readAsText(file);
  };
  const check = async keys => {
    const envelopes = parseReceipts(text.value);
    if (envelopes.length !== 1) return checkChain(envelopes, keys);
    const receipt = await verify(envelopes[0], keys);
    return ['The signature is good. One receipt alone does not show that its chain is whole.', signatureFacts(receipt), statement(receipt.predicate)];
  };
  return verifier({
    inputs: [field('A receipt, or a chain of them', h('input', {type: 'file', onchange: load})), field('Or paste it', text)],
    lead: 'The file stays in this browser.', file: 'receipt.json', check,
  });
}
