// The boxes of the picture of the components. A folder that holds several is one box until it is opened.

export const within = (path, folder) => path === folder || path.startsWith(`${folder}/`);

/** The names of the folders that are directly in `folder` and hold some of `files`. */
export function foldersIn(folder, files) {
  const prefix = folder === '.' ? '' : `${folder}/`;
  const names = files.filter(({path}) => path.startsWith(prefix)).map(({path}) => /^(.*?)\//s.exec(path.slice(prefix.length))?.[1]);
  return [...new Set(names.filter(Boolean))].sort();
}

/** Every component, with `uses`, the most used first, and `folders`: those in it that have code, and are no component's own. */
export function componentsOf(overview, files) {
  const all = [...overview.components, ...overview.other_components ?? []];
  const sources = files.filter(file => file.code);
  return all.map(component => ({
    ...component,
    uses: [...component.depends_on, ...component.depends_on_others ?? []],
    folders: component.path === '.' ? [] : foldersIn(component.path, sources).filter(name => !all.some(({path}) => within(path, `${component.path}/${name}`))),
  }));
}

const ancestry = path => path.split('/').map((_, i, names) => names.slice(0, i + 1).join('/'));

/** The folders where the tree of components forks, the outermost first. */
function forks(components) {
  const below = folder => components.filter(({path}) => within(path, folder));
  const branches = folder => new Set(below(folder).map(({path}) => path.slice(folder.length).split('/')[1])).size;
  return [...new Set(components.flatMap(({path}) => ancestry(path)))].filter(folder => branches(folder) > 1).sort((a, b) => a.length - b.length);
}

/** Returns a function from the folders that are open to the boxes. A folder's box has `members`. Each component is in one box. */
export function grouping(components) {
  const folders = forks(components);
  return open => {
    const boxOf = new Map(components.map(({path}) => [path, folders.find(folder => within(path, folder) && !open.has(folder)) ?? path]));
    return [...Map.groupBy(components, ({path}) => boxOf.get(path))].map(([path, members]) => {
      // What several members use, or one uses most, comes first.
      const weights = new Map();
      for (const {uses} of members) uses.forEach((used, i) => weights.set(boxOf.get(used), (weights.get(boxOf.get(used)) ?? 0) + 1 / (i + 1)));
      const uses = [...weights.keys()].filter(used => used && used !== path).sort((a, b) => weights.get(b) - weights.get(a));
      return members.length === 1 ? {...members[0], uses} : {path, members, uses, files: members.reduce((sum, {files}) => sum + files, 0)};
    });
  };
}

/** The folders that are open at first: the largest, while the picture stays small. One that is most of a bare picture always is. */
export function openAtFirst(boxesWith) {
  const [few, most] = [4, 16];
  const open = new Set();
  for (;;) {
    const boxes = boxesWith(open);
    const next = boxes.filter(box => box.members).sort((a, b) => b.files - a.files)
      .find(({path}) => boxes.length < few || boxesWith(new Set([...open, path])).length <= most);
    if (!next) return open;
    open.add(next.path);
  }
}
