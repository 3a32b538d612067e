// A run of the support agent, read out of its steps: the thread, the person, the evidence and the draft.

import {draft} from '../drafts.js';
import {back, badge, card, citation, copyButton, disclosure, h, header, link, linkButton, list, muted, split} from '../ui.js';
import {profile, results, thread} from '../work.js';
import {approval} from './approval.js';
import {follow, nearest, progress, receiptLink} from './run.js';

export const subjectOf = run => run.contract.goal.replace(/^Support ticket:\s*/, '') || run.name;

const sends = run => run.contract.allowed_tools.includes('send_reply');

/** A draft to copy is not drawn again, as someone may be typing in it. */
const drafted = run => !sends(run) && run.status === 'completed';

/** A diagnosis may say that nothing was paid, which an attempt since then puts in doubt. */
const inDoubt = run => run.steps.at(-1).state === 'outcome_unknown';

export const investigation = (id, signal) => follow(id, signal, run => {
  const [ticket, proposal] = ['get_ticket', 'find_next_action'].map(tool => results(run, tool).at(-1));
  return [
    back('Support', 'support'),
    header(subjectOf(run), sends(run) && `Ticket ${run.name.replace(/^support-/, '')} of the helpdesk`,
      linkButton('Steps', 'runs', {id}), receiptLink(run)),
    progress(run),
    split([
      ticket && conversation(run, ticket),
      proposal && !inDoubt(run) && !run.summary?.includes(proposal.diagnosis) && card('Diagnosis', h('p', {class: 'text'}, proposal.diagnosis)),
      run.status === 'waiting_approval' && approval(run),
      nearest(run),
      drafted(run) && proposal?.draft && draftToCopy(id, proposal.draft),
    ], [person(run), proposal && evidence(run, proposal)]),
  ];
}, run => run.receipt_id || drafted(run));

function conversation(run, ticket) {
  const speakers = {
    customer: {speaker: ticket.customer ?? 'Customer'},
    staff: {speaker: 'Staff', tone: 'accent'},
    internal_note: {speaker: 'Internal note, never sent', tone: 'warn'},
  };
  const readings = results(run, 'read_attachments').at(-1) ?? [];
  return card('Thread', thread([
    ...ticket.messages.map(({from, text}) => ({...speakers[from], text})),
    ...readings.map(file => ({speaker: `Attachment: ${file.name}`, text: file.text ?? `It could not be read: ${file.unread}`})),
    ...results(run, 'send_reply').filter(reply => reply.sent).map(reply => ({speaker: 'Reply, approved and sent', text: reply.sent, tone: 'good'})),
    ...run.steps.filter(step => step.tool === 'send_reply' && step.confirmation)
      .map(({args, confirmation}) => ({speaker: `Reply, which ${confirmation.by} saw was sent`, text: args.text, tone: 'good'})),
  ]));
}

function draftToCopy(id, proposed) {
  const text = draft(`reply ${id}`, h('textarea', {class: 'draft', rows: 8, dir: 'auto', 'aria-label': 'Draft'}, proposed));
  return card('Draft', text, h('div', {class: 'row'}, copyButton(text, 'primary'),
    h('span', {class: 'muted grow'}, 'A typed ticket has nowhere to reply to. Edit the draft here, and send it yourself.')));
}

function person(run) {
  if (!run.person) return card('Person', muted('The ticket names nobody, so there is no profile or history.'));
  const turns = [...run.person.relevant, ...run.person.recent];
  const tickets = results(run, 'list_earlier_tickets').at(-1) ?? [];
  return card('Person',
    h('h3', {}, link(run.person.profile.name ?? run.user_id, 'people', {id: run.user_id})),
    profile(run.person.profile),
    turns.length > 0 && disclosure(`Earlier messages (${turns.length})`, thread(turns)),
    tickets.length > 0 && disclosure(`Earlier tickets (${tickets.length})`,
      list(tickets, ticket => [h('h3', {}, ticket.subject), h('p', {class: 'muted brief'}, ticket.messages[0]?.text)])));
}

function evidence(run, {citations = [], lessons = [], made_by: madeBy}) {
  const found = [...new Map(results(run, 'search_documents').flat().map(passage => [passage.text, passage])).values()];
  const identity = source => `${source.id} ${source.lines} ${citation(source)}`;
  const cited = found.filter(passage => citations.some(source => identity(source) === identity(passage.source)));
  const others = found.filter(passage => !cited.includes(passage));
  const quote = passage => [
    h('div', {}, cited.includes(passage) && [badge('cited', 'accent'), ' '], link(citation(passage.source), 'documents', {q: passage.source.heading})),
    h('p', {class: 'muted text'}, passage.text),
  ];
  return card('Evidence',
    found.length === 0 && muted('Nothing in the ', link('documents', 'documents'), ' for customers bears on this ticket.'),
    cited.length > 0 && list(cited, quote),
    lessons.length > 0 && list(lessons,
      lesson => [h('div', {}, link(badge('lesson', 'warn'), 'decisions', {id: lesson.id})), muted(lesson.text)]),
    others.length > 0 && disclosure(`Found and not cited (${others.length})`, list(others, quote)),
    muted(`Proposed by ${madeBy}`));
}
