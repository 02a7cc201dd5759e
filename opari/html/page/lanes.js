// Unpacks the timeline's slices, and deals them out to lanes by thread, by CPU or by task.
'use strict';

/**
 * For each thread, its slices.
 * @param {TimelineData} data
 * @returns {Slice[][]}
 */
function unpackSlices(data) {
    return data.rows.map((row, thread) => {
        let end = row.start;
        return row.slices.map(([length, leaf, path, cpu, task, pieces, ...rest]) => {
            const start = end;
            end += length;
            const shares =
                pieces > 1 ? categories.map((_, index) => (rest[index] ?? 0) / 1000) : null;
            const [cause = -1, causePath = -1] = shares ? [] : rest;
            return {
                thread,
                start,
                end,
                leaf,
                path,
                cpu,
                task,
                pieces,
                shares,
                cause,
                causePath,
                lane: -1
            };
        });
    });
}

/**
 * The first slice that ends after a moment, or the number of slices.
 * @param {{end: number}[]} slices
 * @param {number} time
 */
function indexAt(slices, time) {
    let low = 0;
    for (let high = slices.length; low < high;) {
        const middle = (low + high) >> 1;
        if (slices[middle].end > time)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

/** @param {Slice} a @param {Slice} b */
function byStart(a, b) {
    return a.start - b.start;
}

/**
 * Puts each unit, a list of slices in time order, in the first lane that is free for all of it.
 * @param {Slice[][]} units
 * @param {string} label of the first lane
 * @param {string} more that of the others
 */
function packLanes(units, label, more) {
    /** @type {Lane[]} */
    const lanes = [];
    for (const unit of units.sort((a, b) => byStart(a[0], b[0]))) {
        const life = {start: unit[0].start, end: unit[unit.length - 1].end};
        let lane = lanes.find(({lives}) => lives[lives.length - 1].end <= life.start);
        if (!lane) {
            const opensGroup = lanes.length === 0;
            lanes.push(
                lane = {label: opensGroup ? label : more, opensGroup, slices: [], lives: []});
        }
        lane.lives.push(life);
        for (const slice of unit) lane.slices.push(slice);
    }
    return lanes;
}

/** @param {Slice} slice */
function isBusy(slice) {
    const idle = categories.findIndex(category => category.name === 'idle_threads');
    return slice.path >= 0 || (slice.shares !== null && slice.shares[idle] < 1);
}

/** @param {Slice[][]} rows @returns {Lane[]} */
function lanesByThread(rows) {
    return rows.map((slices, thread) => ({
                        label: threads[thread].title,
                        opensGroup: threads[thread].number === 0,
                        slices,
                        lives: []
                    }));
}

/**
 * A thread's unbroken stays on one CPU.
 * @param {Slice[]} slices
 */
function staysOf(slices) {
    /** @type {Slice[][]} */
    const stays = [];
    slices.forEach((slice, index) => {
        const last = slices[index - 1];
        if (last?.end === slice.start && last.cpu === slice.cpu)
            stays[stays.length - 1].push(slice);
        else
            stays.push([slice]);
    });
    return stays;
}

/**
 * Threads that are on one CPU at once get a lane each.
 * @param {Slice[][]} rows
 */
function lanesByCpu(rows) {
    const stays = rows.flatMap(slices => staysOf(slices.filter(isBusy)));
    return hosts.flatMap(host => {
        const here = stays.filter(([slice]) => threads[slice.thread].process.host === host);
        const cpus = [...groupBy(here, ([slice]) => slice.cpu)].sort(
            ([a], [b]) => Number(a < 0) - Number(b < 0) || a - b);
        return cpus.flatMap(([cpu, units]) => {
            const label =
                (hosts.length > 1 ? `${host} · ` : '') + (cpu < 0 ? 'CPU unknown' : `CPU ${cpu}`);
            return packLanes(units, label, cpu < 0 ? '' : `${label}, shared`);
        });
    });
}

/**
 * The nearest path with a role, from this one upwards; else the root.
 * @param {number} path
 * @param {string} role
 */
function enclosing(path, role) {
    while (path > 0 && run.paths[path].role !== role) path = run.paths[path].parent;
    return Math.max(path, 0);
}

/**
 * A lane for each group of slices, with one thread's in each.
 * @param {Slice[]} slices
 * @param {string} label
 * @returns {Lane[]}
 */
function lanePerThread(slices, label) {
    return [...groupBy(slices, slice => slice.thread)].map(
        ([thread, own], index) => ({
            label: `${label} · ${threads[thread].title}`,
            opensGroup: index === 0,
            slices: own,
            lives: []
        }));
}

/**
 * Explicit tasks go under their directive, each with a line through the time when it was suspended.
 * What is in no such task belongs to an implicit one: a thread's share of a parallel region.
 * @param {Slice[][]} rows
 */
function lanesByTask(rows) {
    const kinds = groupBy(
        rows.flat().filter(isBusy),
        slice => slice.task === 0 ? 'implicit' :
            slice.shares          ? 'merged' :
                                    'explicit');
    const tasks = [...groupBy(kinds.get('explicit') ?? [], slice => slice.task).values()];
    const directives = groupBy(
        tasks.map(task => task.sort(byStart)),
        ([slice]) => describePath(enclosing(slice.path, 'task')));
    const teams = groupBy(
        kinds.get('implicit') ?? [],
        slice => placeOf(run.paths[enclosing(slice.path, 'team')].site));
    return [
        ...[...directives].flatMap(([label, units]) => packLanes(units, label, '')),
        ...lanePerThread(kinds.get('merged') ?? [], 'merged tasks'),
        ...[...teams].flatMap(([place, slices]) => lanePerThread(slices, place || 'serial')),
    ];
}

/** @param {Slice[][]} rows @param {LaneKind} kind */
function layOut(rows, kind) {
    const lanes = {thread: lanesByThread, cpu: lanesByCpu, task: lanesByTask}[kind](rows);
    rows.forEach(slices => slices.forEach(slice => slice.lane = -1));
    lanes.forEach((lane, index) => lane.slices.forEach(slice => slice.lane = index));
    return lanes;
}
