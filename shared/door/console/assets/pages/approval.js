// The step that a run waits on, and a person's decision about it.

import {caller, may, post} from '../api.js';
import {draft} from '../drafts.js';
import {toHeading} from '../focus.js';
import {button, code, field, h, link, muted, notice, prose, reload, sentence, time, toast} from '../ui.js';
import {json, results, standing, thread} from '../work.js';

/** Why the caller may not decide on a run's steps, if that is so. */
function whyNot({owner, local_owner: localOwner}) {
  if (!may('approve')) return `Token ${caller.name} lacks the approve scope, so another must decide.`;
  return !caller.local && !localOwner && caller.name === owner && `Token ${owner} started this run, so another must decide.`;
}

/** The customer's last message, for a page that does not show the thread. */
function question(run) {
  const ticket = results(run, 'get_ticket').at(-1);
  const last = ticket?.messages.findLast(message => message.from === 'customer');
  return last && thread([{speaker: ticket.customer ?? 'Customer', text: last.text}]);
}

/** `named` says which run it is, for a page that shows several. */
export function approval(run, {named = false, decided = reload} = {}) {
  const step = run.steps.at(-1);
  const {title, nodes, edit} = subject(run, step);
  const held = run.steps.findLast(each => each.approvals)?.result?.held;
  const reason = draft(`${step.args_digest} ${step.attempts}`, h('input', {autocomplete: 'off', placeholder: 'A denial’s reason becomes a lesson'}));
  const unknown = step.state === 'outcome_unknown';
  const refusal = whyNot(run);
  const outcome = unknown && !refusal && resultField(run, step);
  const send = async (route, answer, done) => {
    await post(route, {run_id: run.id, args_digest: step.args_digest, attempts: step.attempts, reason: reason.value.trim(), ...answer});
    toast(`${done} \`${step.tool}\`.`);
    scrollTo(0, 0); // where the page says what came of it
    toHeading();
    decided();
  };
  return h('section', {class: 'card approval'},
    h('div', {class: 'row apart'}, h('h2', {}, title), standing(step.state)),
    named && h('p', {}, link(run.name, run.agent === 'support' ? 'support' : 'runs', {id: run.id}), ` · ${run.contract.goal}`),
    named && run.agent === 'support' && question(run),
    unknown && notice('warn',
      `Attempt ${step.attempts} was cut off, and may have had its effect. Find out first. If it did happen, say so, and it is not repeated. `,
      'An approval runs it again, and a denial goes on without it.',
      run.agent && h('p', {}, `Cause: ${step.reason}.`)),
    run.agent === 'support' && held && notice('warn', `The last approval was not acted on: ${held}.`),
    h('fieldset', {class: 'stack', disabled: Boolean(refusal)}, nodes),
    muted(step.state === 'waiting_approval' && `${sentence(step.reason)}. `,
      `An approval allows one attempt at step ${step.number}, with exactly these arguments.`),
    outcome?.node,
    refusal ? notice('', refusal) : h('div', {class: 'row decision'},
      h('div', {class: 'grow'}, field('Reason (optional)', reason)),
      unknown && button('It did happen', () => send('/api/runs/steps/confirm', {result: outcome?.read()}, 'Recorded the outcome of')),
      button('Approve', () => send('/api/runs/decide', {approve: true, args: edit?.()}, 'Approved'), unknown ? '' : 'primary'),
      button('Deny', () => send('/api/runs/decide', {approve: false}, 'Denied'), 'danger')));
}

/** Asks what a step that did happen gave. The support agent keeps a refund's id, and has no use for any other result. */
function resultField({id, agent}, {tool, number}) {
  if (agent === 'support' && tool !== 'refund_order') return undefined;
  const input = draft(`result ${id} ${number}`, h('input', {name: 'result', class: 'path', autocomplete: 'off', spellcheck: 'false'}));
  const [label, parse] = agent === 'support' ? ['the refund’s id', text => ({refund_id: text})] : ['its result for the agent, as JSON', parseResult];
  return {node: field(`If it did happen, ${label} (optional)`, input), read: () => input.value.trim() ? parse(input.value.trim()) : undefined};
}

function parseResult(text) {
  let result;
  try {
    result = JSON.parse(text);
  } catch {
    throw new Error('the result is not JSON; write it as `{"order": "A-17"}`, or put plain text in double quotes');
  }
  if (rounded(result)) throw new Error('a number in the result is too long for a browser to send exactly; use `tome run confirm`');
  return result;
}

/** What is to be approved. `edit` gives the arguments if the person has changed them. */
function subject(run, step) {
  const {tool} = step;
  const args = step.args ?? {};
  if (run.agent === 'support' && tool === 'send_reply') {
    const text = h('textarea', {class: 'draft', rows: 8, dir: 'auto', required: true}, args.text);
    return {title: 'Send this reply?', nodes: field('Draft, which you may edit', text), edit: editor(step, {text})};
  }
  if (run.agent === 'support' && tool === 'refund_order') {
    const labels = {order_id: 'Order', amount: 'Amount', currency: 'Currency', reason: 'Refunded for'};
    const inputs = Object.fromEntries(Object.keys(labels).map(name => [name, h('input', {value: args[name], required: name !== 'reason'})]));
    const edited = editor(step, inputs);
    const earlier = run.steps.at(-2).result?.earlier_refunds ?? [];
    const again = h('input', {type: 'checkbox'});
    const edit = () => {
      if (again.checked) return {...edited() ?? args, in_addition_to: earlier.at(-1).id};
      if (earlier.length > 0 && inputs.order_id.value === args.order_id) {
        throw new Error('this order has been refunded; tick the box to pay it again, or deny the step');
      }
      return edited();
    };
    return {title: 'Pay this refund?', edit, nodes: [
      earlier.length > 0 && notice('warn', earlier.map(payment), h('label', {}, again, ' Refund this order again')),
      h('div', {class: 'fields'}, Object.entries(inputs).map(([name, input]) => field(labels[name], input))),
      h('p', {}, 'Tome cannot look an order up, so check the order and the amount.'),
    ]};
  }
  return {title: ['Run ', code(tool), '?'], nodes: [
    json(args),
    rounded(args) && notice('warn', prose(`A number here is too long for a browser to show exactly. \`tome run show ${run.id}\` prints it.`)),
  ]};
}

const payment = ({amount, currency, confirmed, at, run_id: id}) => h('p', {},
  `This order ${confirmed ? 'was' : 'may have been'} refunded ${amount} ${currency} on `, time(at), ', by ', link(`run ${id}`, 'support', {id}), '.');

function editor({args, args_digest: digest}, controls) {
  const fields = Object.entries(controls).map(([name, control]) => ({name, control, was: control.value}));
  for (const {name, control} of fields) draft(`${digest} ${name}`, control);
  return () => {
    const changed = fields.filter(({control, was}) => control.value !== was);
    if (changed.some(({control}) => control.required && !control.value.trim())) throw new Error('fill in what is empty, or deny the step');
    return changed.length > 0 ? {...args, ...Object.fromEntries(changed.map(({name, control}) => [name, control.value]))} : undefined;
  };
}

const rounded = value => typeof value === 'number'
  ? Math.abs(value) > Number.MAX_SAFE_INTEGER
  : typeof value === 'object' && Object.values(value ?? {}).some(rounded);
