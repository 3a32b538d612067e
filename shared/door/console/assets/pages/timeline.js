// A run's steps in order, with its crashes between them. It draws a receipt's
// steps too, which have no times, arguments or results.

import {badge, count, disclosure, h, muted, notice, number, sentence, time} from '../ui.js';
import {json, standing, toneOf} from '../work.js';

export function timeline({steps, recoveries, status, agent}) {
  if (steps.length + recoveries.length === 0) return muted('No step has been taken.');
  const kept = Math.max(0, ...recoveries.map(recovery => recovery.after_step));
  const crashesAfter = n => recoveries.filter(recovery => recovery.after_step === n).map(recovery => crash(recovery, steps[n]));
  return h('ol', {class: 'run-steps'},
    crashesAfter(0),
    steps.map(step => [entry(step, step.number <= kept, agent), crashesAfter(step.number)]),
    status === 'interrupted' && mark('bad', '!', notice('bad', h('strong', {}, 'The worker stopped here.'), ' None has taken over yet.')));
}

const mark = (tone, sign, ...children) => h('li', {}, h('span', {class: `mark ${tone}`}, sign), h('div', {class: 'stack tight'}, children));

function crash({at, worker, after_step: n}, next) {
  const kept = ['No step had finished.', 'Step 1 was kept, and not run again.'][n] ?? `Steps 1 to ${n} were kept, and not run again.`;
  const cutOff = next && (next.state === 'outcome_unknown' || next.confirmation || next.attempts > 1);
  return mark('warn', '↻', notice('warn',
    h('strong', {}, 'Crashed and resumed. '), kept, cutOff && ` Step ${next.number} was cut off.`,
    muted(`Taken over${worker ? ` by ${worker}` : ''}, `, time(at))));
}

const entry = (step, kept, agent) => mark(toneOf(step.state), step.number,
  h('div', {class: 'row'},
    h('strong', {class: 'path'}, step.tool), standing(step.state),
    kept && badge('kept', 'accent'), step.attempts > 1 && badge(count(step.attempts, 'attempt'), 'warn'),
    h('span', {class: 'muted ruling'}, [ruling(step), duration(step)].filter(Boolean).join(' · '))),
  step.reason && step.state !== 'denied' && h('p', {}, `${step.reason.startsWith(step.tool) ? step.reason : sentence(step.reason)}.`),
  step.approvals?.map(decision),
  step.confirmation && confirmation(step.confirmation),
  agent === 'support' && step.result?.held && notice('warn', `Nothing was done: ${step.result.held}.`),
  step.state === 'denied' && step.attempts > 0 && h('p', {}, 'An earlier attempt was cut off, so its outcome is unknown.'),
  step.error && h('pre', {class: 'json', tabindex: 0}, step.error),
  payloads(step));

/** The governor's verdict, as far as a step's state shows it. */
function ruling({state, approvals}) {
  if (state === 'blocked') return 'governor blocked it';
  return approvals || state === 'waiting_approval' ? 'governor asked a person' : 'governor allowed it';
}

function duration({started_at: from, ended_at: to, approvals, confirmation, attempts}) {
  if (!to || approvals || confirmation || attempts !== 1) return ''; // it would be mostly waiting
  const ms = new Date(to) - new Date(from);
  return ms < 1000 ? `${ms} ms` : `${number(Math.round(ms / 100) / 10)} s`;
}

const decision = ({approved, edited, by, at, reason}) => h('p', {},
  `${approved ? 'Approved' : 'Denied'}${edited ? ' with an edit' : ''} by ${by}`, reason && [': ', h('q', {}, reason)], ' ',
  h('span', {class: 'muted'}, time(at)));

const confirmation = ({by, at, reason}) => h('p', {},
  `It was cut off, and ${by} recorded that it did happen`, reason && [': ', h('q', {}, reason)], ' ', h('span', {class: 'muted'}, time(at)));

function payloads({args, result}) {
  const parts = [['Arguments', args], ['Result', result]].filter(([, value]) => !['null', '{}', undefined].includes(JSON.stringify(value)));
  return parts.length > 0 && disclosure(sentence(parts.map(([name]) => name.toLowerCase()).join(' and ')), parts.map(([, value]) => json(value)));
}
