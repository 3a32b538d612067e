// What is indexed, what is waiting or stuck, and what the model has cost.

import {get, may, post} from '../api.js';
import {
  badge, breakable, button, card, code, commit, count, disclosure, empty, facts, h, header, link, live, muted, notice, number, prose, reload, stat, table,
  time, toast,
} from '../ui.js';

const mostPassedOver = 500;
const tones = {running: 'accent', waiting: 'warn', parked: 'bad'};

export default async function status(_, signal) {
  return [
    header('Status', 'Memory follows each push and commit. Work that is waiting or stuck shows here.',
      may('write') && button('Refresh now', refresh, 'primary')),
    await live(signal, async () => {
      const state = await get('/api/status');
      return {nodes: sections(state), again: state.jobs.some(job => job.state !== 'parked')};
    }),
  ];
}

async function refresh() {
  const report = await post('/api/refresh', {no_model: true});
  toast(report.queued ? 'A refresh is queued.' : `Read ${count(report.extracted, 'file')}, and reused ${number(report.reused)}.`);
  reload();
}

const size = bytes => bytes < 1e6 ? `${number(Math.ceil(bytes / 1e3))} kB` : `${(bytes / 1e6).toFixed(1)} MB`;

const sum = (items, of) => items.reduce((total, item) => total + of(item), 0);

function sections({project, heads, jobs, unmerged, unshared, rejudge, enrichment, model_totals: totals}) {
  const main = heads.find(head => head.name === project.default_branch) ?? heads[0];
  const passedOver = [...main?.skipped ?? [], ...main?.warnings ?? [], ...enrichment?.refused ?? []];
  return [
    h('div', {class: 'stats'},
      stat(number(main?.files ?? 0), 'files indexed'), stat(number(jobs.length), 'unfinished jobs'),
      stat(number(sum(totals, total => total.calls)), 'model calls'),
      stat(number(sum(totals, total => total.input_tokens + total.output_tokens)), 'model tokens')),
    rejudge > 0 && notice('warn',
      prose(`An earlier version took at least ${count(rejudge, 'memory', 'memories')} from conversations, and kept more than it should. `
      + '`tome memory rejudge --dry-run` shows what rejudging would change.')),
    unshared && notice(unshared.problems ? 'warn' : 'accent', unshared.problems
      ? `${count(unshared.problems.length, 'shared file needs', 'shared files need')} mending. `
      : `${unshared.more ? 'Over ' : ''}${count(unshared.memories.length, 'memory is', 'memories are')} worth sharing, or changed only here. `,
      link('See Sharing', 'sharing')),
    heads.length === 0 ? empty('Nothing is indexed yet', 'Refresh now, or from a terminal in the repository.', 'tome refresh') : card('Indexed',
      table(['Branch or folder', 'Commit', 'Files', 'Last refresh', 'Stored', 'When'], heads.map(head => [
        [head.name.replace(/^(changes|folder):/, ''), head.dirty && [' ', badge('uncommitted', 'warn')]], commit(head.commit), number(head.files),
        `${number(head.extracted)} read, ${number(head.reused)} reused`, size(head.bytes), time(head.saved_at)])),
      passedOver.length > 0 && disclosure(`Passed over: ${count(passedOver.length, 'file')}`,
        passedOver.slice(0, mostPassedOver).map(({path, reason}) => muted(code(path), ' ', reason)),
        passedOver.length > mostPassedOver && muted(`And ${number(passedOver.length - mostPassedOver)} more.`))),
    jobs.length > 0 && card('Jobs', table(['Job', 'State', 'Last failure', 'When'], jobs.map(job =>
      [`${job.kind} ${job.subject}`, badge(job.state, tones[job.state]), job.error && `${job.error} (${count(job.failures, 'failure')})`,
        time(job.updated_at)]))),
    unmerged.length > 0 && card('Decisions that hold on one branch', table(['Branch', 'Memories', ''], unmerged.map(({branch, memories, vanished}) => [
      [branch, vanished && [' ', badge('gone, with no merge seen', 'warn')]], memories.join(', '),
      may('write') && button('Promote', () => post('/api/memories/promote', {target: branch}).then(reload), 'quiet')]))),
    card('Model spend',
      enrichment
        ? muted(`${count(enrichment.enriched, 'file')} enriched through ${enrichment.host}, and ${number(enrichment.remaining)} to go.`)
        : muted('No model is configured, so nothing is sent anywhere. ', code('QWEN_API_KEY'), ' turns one on.'),
      totals.length > 0 && table(['Role', 'Model', 'Calls', 'Failed', 'Tokens in', 'Tokens out'], totals.map(total =>
        [total.role, total.model, ...[total.calls, total.failed, total.input_tokens, total.output_tokens].map(number)]))),
    card('Project', facts([
      ['Name', breakable(project.project_id)], ['Repository', project.url], ['Folder', code(project.path)],
      ['Follows', [project.default_branch, ...project.branches].filter(Boolean).join(', ')], ['Created', project.created_at > '1' && time(project.created_at)],
    ])),
  ];
}
