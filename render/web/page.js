// The exported page. `search` is written by render/html.c, and `frames` is described in frames.h.
// Text from the search reaches the document only as text nodes, through make() and fill().
'use strict';

const ROW_HEIGHT = 24, INDENT = 18, OVERSCAN = 8;
const SMALL_TREE = 60;   // up to this many nodes, it starts unfolded
const MARK_SLOTS = 300;  // closer marks of one type are drawn as one
const MARK_STYLES = {
    '=': 'good',
    'x': 'bad',
    '!': 'bad',
    '?': 'bad',
    '+': 'yours',
    '~': 'dim'
};
const LABEL_STYLES = {
    right: 'good',
    neutral: 'dim',
    wrong: 'bad'
};
const AUTHORS = {
    search: 'from the search',
    user: 'added by you',
    import: 'imported'
};

const $ = id => document.getElementById(id);
const search = JSON.parse($('search').textContent);
const frames = JSON.parse($('frames').textContent);
const {nodes, entries} = search;
const root = nodes[0], end = frames.length - 1;

const view = {
    time: end,        // an index into `frames`
    chosen: root,     // kept while the timeline is before its birth
    rows: [],         // the outline, of which only what is in sight becomes elements
    best: new Set(),  // the nodes of the best line
};

// ---- The search through time. Whatever changes has `versions`, oldest first.

const tally = {
    versions: []
};

function link() {
    nodes.forEach((node, id) => {
        const parent = nodes[node.parent];
        const depth = parent ? parent.depth + 1 : 0;
        Object.assign(node, {id, parent, depth, children: [], versions: [], open: false, below: 0});
        parent?.children.push(node);
    });
    entries.forEach((entry, i) => {
        entry.name = (entry.kind === 'fallacy' ? 'F' : 'H') + (i + 1);
        entry.versions = [];
    });
    frames.forEach((frame, time) => {
        for (const [id, visits, value, score, mark, pruned, closure] of frame.nodes)
            nodes[id].versions.push({time, visits, value, score, mark, pruned, closure});
        for (const [id, live, hits, prompts] of frame.entries)
            entries[id - 1].versions.push({time, live, hits, prompts});
        if (frame.answers) tally.versions.push({time, answers: frame.answers});
        frame.ended = (frames[time - 1]?.ended ?? 0) + (frame.rollout ? 1 : 0);
    });
}

// The version that stands at the view's time; undefined before the first.
function now({versions}) {
    let low = 0, high = versions.length;
    while (low < high) {
        const middle = (low + high) >> 1;
        if (versions[middle].time <= view.time)
            low = middle + 1;
        else
            high = middle;
    }
    return versions[low - 1];
}

const exists = node => node.versions[0].time <= view.time;
const bestEnd = () => nodes[frames[view.time].best];
const cursor = () => pathTo(view.chosen).findLast(exists);

function pathTo(node) {
    const path = [];
    for (; node; node = node.parent) path.push(node);
    return path.reverse();
}

function outline() {
    for (const node of nodes) node.below = 0;
    for (let id = nodes.length - 1; id > 0; id--)
        if (exists(nodes[id])) nodes[id].parent.below += nodes[id].below + 1;

    const rows = [];
    for (const stack = [root]; stack.length;) {
        const node = stack.pop();
        rows.push(node);
        if (node.open) node.children.filter(exists).reverse().forEach(child => stack.push(child));
    }
    return rows;
}

// ---- Pieces.

function fill(element, children) {
    element.replaceChildren();
    for (const child of children.flat())
        if (child) element.append(child);
    return element;
}

function make(tag, className, ...children) {
    return fill(Object.assign(document.createElement(tag), {className}), children);
}

const span = (className, ...children) => make('span', className, ...children);
const item = (...children) => make('div', 'item', ...children);
const figure = (number, decimals = 2) => number?.toFixed(decimals) ?? '-';
const count = (number, noun) => `${number} ${noun}${number === 1 ? '' : 's'}`;
const dotted = (...parts) => parts.filter(Boolean).join(' \u00b7 ');
const section = (id, title, ...children) => fill($(id), [make('h2', '', title), ...children]);

function score(value = null) {
    const style = value >= search.good ? 'good' : value <= search.bad ? 'bad' : '';
    return span(value === null ? 'dim' : style, figure(value));
}

function bar(share) {
    const filled = span('');
    filled.style.width = `${Math.min(share, 1) * 100}%`;
    return span('bar', filled);
}

function linkTo(node) {
    const button = make('button', 'link', `#${node.id}`);
    button.onclick = () => choose(node);
    return button;
}

// ---- The tree.

function priority(node) {
    const {pruned, closure} = now(node);
    if (node === root) return '';
    if (closure) return pruned ? 'off' : 'done';
    if (view.time < end) return '-';
    return node.priority === 'new' ? 'new' : figure(node.priority);
}

function stepCell(node) {
    const guides = span('guides');
    guides.style.width = `${node.depth * INDENT}px`;
    const twisty = !node.below ? '\u00b7' : node.open ? '\u25be' : '\u25b8';
    return span('step', guides, span('twisty', twisty), span('text', node.text.slice(0, 500)),
                node.label && span(`tag ${LABEL_STYLES[node.label]}`, `labelled ${node.label}`),
                node.below && !node.open && span('tag', `+${node.below}`));
}

function makeRow(node, selected) {
    const look = now(node), all = node.parent && now(node.parent).visits;
    const pruned = pathTo(node).some(step => now(step).pruned);
    const mark = look.mark === ' ' && node.author === 'user' ? '+' : look.mark;
    const share = all && look.visits && !look.pruned && bar(look.visits / all);
    const row = make('div', 'row', span('dim', `${node.id}`), span('', figure(look.visits, 0)),
                     span('', share), span('', figure(look.value)), span('dim', priority(node)),
                     node === root ? span('') : score(look.score),
                     span(`mark ${MARK_STYLES[mark] ?? ''}`, mark), stepCell(node));
    row.classList.toggle('best', node !== root && view.best.has(node));
    row.classList.toggle('faint', pruned || look.closure === 'a dead end');
    return Object.assign(row, {
        id: `node-${node.id}`,
        role: 'treeitem',
        ariaLevel: node.depth + 1,
        ariaSelected: selected,
        ariaExpanded: node.below ? node.open : null,
    });
}

function drawRows() {
    const tree = $('tree'), selected = cursor();
    const first = Math.max(Math.floor(tree.scrollTop / ROW_HEIGHT) - OVERSCAN, 0);
    const last = first + Math.ceil(tree.clientHeight / ROW_HEIGHT) + 2 * OVERSCAN;
    $('rows').style.top = `${first * ROW_HEIGHT}px`;
    fill($('rows'), view.rows.slice(first, last).map(node => makeRow(node, node === selected)));
    tree.setAttribute('aria-activedescendant', `node-${selected.id}`);
}

// ---- The panel.

function entryItem(entry, remark) {
    return item(make('b', entry.kind === 'fallacy' ? 'bad' : 'good', entry.name),
                span('', entry.text, span('dim', '\n', remark)));
}

function noteItem(note) {
    switch (note.type) {
        case 'score':
            return item(make('b', '', note.source), span('', note.reason),
                        note.score === undefined ? span('dim', 'no opinion') : score(note.score));
        case 'error':
            return item(make('b', 'bad', `${note.source} failed`), span('', note.reason));
        case 'label':
            return item(make('b', '', 'label'), span('', note.reason));
        default:
            return entryItem(entries[note.entry - 1],
                             note.type === 'match' ? 'matched this step' : 'taught by this step');
    }
}

function drawDetails(node) {
    const {visits, value, score, closure} = now(node);
    const notes = node.notes.filter(note => note.serial < frames[view.time].notes).reverse();
    const cues = search.cues.filter(cue => cue.call === node.call);
    const place = node === root ? 'the problem' : `depth ${node.depth}`;
    section(
        'details', dotted(`#${node.id}`, place, AUTHORS[node.author], node.action, closure),
        make('p', '', node.text),
        node.raw && make('details', '', make('summary', '', 'As written'), make('p', '', node.raw)),
        make('p', 'dim',
             dotted(`N ${figure(visits, 0)}`, `Q ${figure(value)}`, `PRM ${figure(score)}`)),
        node.answer && make('p', '', 'Answer: ', make('b', '', node.answer)),
        node.label && make('p', LABEL_STYLES[node.label], `Labelled ${node.label}`),
        node.annex && make('p', 'dim', node.annex), notes.map(noteItem),
        cues.map(cue => entryItem(entries[cue.entry - 1], 'in its prompt')));
}

function drawTrajectory(node) {
    const stepItem = step => item(linkTo(step), span('', step.text), score(now(step).score));
    if (node === root)
        fill($('trajectory'), []);
    else
        section('trajectory', `Trajectory to #${node.id}`, pathTo(node).slice(1).map(stepItem));
}

function drawAnswers(answers) {
    const all = answers.reduce((sum, {votes}) => sum + votes, 0);
    const answerItem = ({node, votes, weight}, place) => item(
        linkTo(nodes[node]), make(place ? 'span' : 'b', '', nodes[node].answer), bar(votes / all),
        span('dim', dotted(count(votes, 'vote'), `weight ${figure(weight)}`)));
    section('answers', 'Answers', answers.length ? answers.map(answerItem) : span('dim', 'None'));
}

function drawMemory(kind, title) {
    const live = entries.filter(entry => entry.kind === kind && now(entry)?.live);
    const items = live.map(entry => {
        const {hits, prompts} = now(entry);
        const use = dotted(entry.origin, count(hits, 'hit'), count(prompts, 'prompt'));
        return entryItem(
            entry, entry.node ? span('', use, ' \u00b7 from ', linkTo(nodes[entry.node])) : use);
    });
    section(kind, title, items.length ? items : span('dim', 'None'));
}

// ---- The timeline.

function describe(time) {
    const {rollout, verb, edit} = frames[time];
    if (rollout) return `After rollout ${rollout}`;
    if (verb) return `After your ${verb}: ${edit}`;
    return time === 0 ? 'At the start' : 'At the end';
}

function drawMarks() {
    const slots = new Map();
    frames.forEach((frame, time) => {
        for (const [type, id] of frame.marks) {
            const share = time / Math.max(end, 1);
            slots.set(`${type} ${Math.round(share * MARK_SLOTS)}`, {type, id, time, share});
        }
    });
    fill($('marks'), [...slots.values()].map(({type, id, time, share}) => {
        const mark = make('i', type), node = nodes[id];
        mark.style.left = `${share * 100}%`;
        mark.title = dotted(describe(time), type, node && `#${id}`, node?.answer);
        mark.onclick = () => {
            travel(time);
            choose(node ?? root);
        };
        return mark;
    }));
}

function drawMoment() {
    const {answers} = now(tally), leader = nodes[answers[0]?.node];
    $('time').value = view.time;
    $('time').ariaValueText = $('moment').textContent = describe(view.time);
    $('summary').textContent =
        dotted(leader ? `Answer: ${leader.answer}` : 'No answer',
               search.gold && `gold: ${search.gold}`, count(frames[view.time].ended, 'rollout'),
               count(root.below + 1, 'node'), `method ${search.method}`);
    drawAnswers(answers);
    drawMemory('heuristic', 'Heuristics');
    drawMemory('fallacy', 'Fallacies');
}

// ---- What the user can do.

// Lays the outline out again, and brings the cursor into sight.
function draw() {
    const tree = $('tree'), node = cursor();
    view.rows = outline();
    view.best = new Set(pathTo(bestEnd()));
    $('extent').style.height = `${view.rows.length * ROW_HEIGHT}px`;
    const top = view.rows.indexOf(node) * ROW_HEIGHT;
    tree.scrollTop = Math.min(Math.max(tree.scrollTop, top + ROW_HEIGHT - tree.clientHeight), top);
    drawRows();
    drawDetails(node);
    drawTrajectory(node);
}

function choose(node) {
    view.chosen = node;
    pathTo(node.parent).forEach(step => step.open = true);
    draw();
}

function travel(time) {
    view.time = Math.min(Math.max(time, 0), end);
    draw();
    drawMoment();
}

function travelToMark(direction) {
    let time = view.time + direction;
    while (frames[time]?.marks.length === 0) time += direction;
    travel(time);
}

function move(rows) {
    const row = view.rows.indexOf(cursor()) + rows;
    choose(view.rows[Math.min(Math.max(row, 0), view.rows.length - 1)]);
}

function toggle(node) {
    node.open = !node.open;
    choose(node);
}

function foldAll(open) {
    nodes.forEach(node => node.open = open);
    choose(open ? cursor() : pathTo(cursor())[1] ?? root);
    if (!root.open) toggle(root);
}

// Goes to the next node, in order of id, that holds the text. Returns whether there is one.
function find(text) {
    const wanted = text.toLowerCase(), from = cursor().id;
    const holds = node =>
        /^#\d+$/.test(text) ? `#${node.id}` === text : node.text.toLowerCase().includes(wanted);
    const found = nodes.filter(node => exists(node) && holds(node));
    if (found.length) choose(found.find(node => node.id > from) ?? found[0]);
    return found.length > 0;
}

const pageRows = () => Math.floor($('tree').clientHeight / ROW_HEIGHT);
const left = node => node.open && node.below ? toggle(node) : choose(node.parent ?? root);
const right = node => node.below && (node.open ? move(1) : toggle(node));

// These mean something else on a button or the slider, so they act only on the tree.
const TREE_KEYS = {
    ArrowUp: () => move(-1),
    ArrowDown: () => move(1),
    ArrowLeft: left,
    ArrowRight: right,
    PageUp: () => move(-pageRows()),
    PageDown: () => move(pageRows()),
    Home: () => move(-Infinity),
    End: () => move(Infinity),
    Enter: toggle,
    ' ': toggle,
};

const KEYS = {
    k: () => move(-1),
    j: () => move(1),
    h: left,
    l: right,
    b: () => choose(bestEnd()),
    ',': () => travel(view.time - 1),
    '.': () => travel(view.time + 1),
    '[': () => travelToMark(-1),
    ']': () => travelToMark(1),
    '/': () => $('find').focus(),
    Escape: () => $('tree').focus(),
};

function onKey(event) {
    const {key, target} = event;
    if (target === $('find') && key === 'Enter')
        target.setCustomValidity(find(target.value) ? '' : 'Not found');
    if ((target === $('find') && key !== 'Escape') || event.ctrlKey || event.metaKey ||
        event.altKey)
        return;
    const action = KEYS[key] ?? ([$('tree'), document.body].includes(target) && TREE_KEYS[key]);
    if (action) {
        event.preventDefault();
        action(cursor());
    }
}

function onRowClick({target, detail}) {
    const node = nodes[target.closest('.row')?.id.replace('node-', '')];
    if (node) (target.matches('.twisty') || detail === 2 ? toggle : choose)(node);
}

function start() {
    link();
    nodes.forEach(node => node.open = node === root || nodes.length <= SMALL_TREE);
    document.title = `prism: ${root.text.slice(0, 80)}`;
    $('problem').textContent = root.text;
    $('time').max = end;

    document.onkeydown = onKey;
    $('rows').onclick = onRowClick;
    $('tree').onscroll = window.onresize = drawRows;
    $('time').oninput = () => travel($('time').valueAsNumber);
    $('find').oninput = () => $('find').setCustomValidity('');
    $('back').onclick = KEYS[','];
    $('forward').onclick = KEYS['.'];
    $('best').onclick = KEYS.b;
    $('unfold').onclick = () => foldAll(true);
    $('fold').onclick = () => foldAll(false);

    drawMarks();
    travel(end);
    choose(bestEnd());
    $('tree').focus();
}

start();
