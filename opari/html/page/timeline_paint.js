// Paints one frame of the timeline. Each kind of time has a height as well as a colour, and slices
// that share a pixel are stacked by their shares of it, so that none hides another.
'use strict';

const AXIS_HEIGHT = 26;
const MOST_ARROWS = 400;
const MOST_STEPS = 60;
const SEAMED_WIDTH = 8;  // a wider slice is set off from the next

const WAIT_HEIGHT = 0.66;
/** @type {Record<string, number>} by category, or by leaf for MPI calls that are no waits */
const BAR_HEIGHTS = {
    computation: 1,
    idle_threads: 0.16,
    overhead: 0.4,
    mpi_operation: 0.45,
    mpi_startup: 0.45
};

/**
 * A moment, with as many digits as tell it from one a step away.
 * @param {number} time
 * @param {number} step
 * @param {number} latest
 */
function formatMoment(time, step, latest) {
    const power = clamp(Math.floor(Math.log10(latest) / 3), 0, 3);
    const decimals = Math.max(0, 3 * power - Math.floor(Math.log10(step)));
    return `${(time / 1000 ** power).toFixed(decimals)} ${['ns', 'µs', 'ms', 's'][power]}`;
}

class Painter {
    /** @param {TimelineView} view @param {CanvasRenderingContext2D} context */
    constructor(view, context) {
        this.view = view;
        this.context = context;
        const style = getComputedStyle(view.canvas);
        const token = (/** @type {string} */ name) => style.getPropertyValue(`--${name}`);
        this.ink = token('ink');
        this.muted = token('muted');
        this.rule = token('rule');
        this.paper = token('card');
        this.fills = categories.map(({name}) => token(name));
        this.inks = categories.map(({name}) => token(`on-${name}`) || token('on-colour'));
        this.gap = Math.round(view.laneHeight / 4) - 1;  // above the bars, for the critical path
        this.tallest = view.laneHeight - this.gap - 2;
        this.heights =
            categories.map(({name}) => (BAR_HEIGHTS[name] ?? WAIT_HEIGHT) * this.tallest);
        context.font = `12px ${style.fontFamily}`;
        context.textBaseline = 'middle';
    }

    /**
     * @param {string} colour
     * @param {number} x
     * @param {number} y
     * @param {number} width
     * @param {number} height
     */
    box(colour, x, y, width, height) {
        this.context.fillStyle = colour;
        this.context.fillRect(x, y, width, height);
    }

    /**
     * @param {string} text
     * @param {string} colour
     * @param {number} x
     * @param {number} y
     * @param {number} room
     */
    text(text, colour, x, y, room) {
        const width = this.context.measureText(text).width;
        const fitting = Math.floor(text.length * room / width) - 2;
        this.context.fillStyle = colour;
        this.context.fillText(
            width <= room   ? text :
                fitting > 2 ? `${text.slice(0, fitting)}…` :
                              '',
            x, y);
    }

    /**
     * Strokes a path over a rim of the background's colour.
     * @param {Path2D} path
     * @param {number} width
     */
    stroke(path, width) {
        for (const rim of [2, 0]) {
            this.context.strokeStyle = rim ? this.paper : this.ink;
            this.context.lineWidth = width + rim;
            this.context.stroke(path);
        }
    }

    /** @param {Slice} slice */
    heightOf({leaf, shares}) {
        if (shares) return this.tallest;
        return BAR_HEIGHTS[run.properties[leaf].name] * this.tallest ||
            this.heights[categoryOf[leaf]];
    }

    /** @param {number} lane */
    floor(lane) {
        return this.view.laneTop(lane + 1) - 2;
    }

    /**
     * A position that may lie just outside the canvas, but not far.
     * @param {number} time
     */
    edge(time) {
        return clamp(this.view.xOf(time), this.view.left - 4, this.view.width + 4);
    }

    /** @param {Split} shares @param {number} x @param {number} floor @param {number} width */
    stack(shares, x, floor, width) {
        shares.forEach((share, category) => {
            const height = share * this.heights[category];
            if (height > 0) this.box(this.fills[category], x, floor -= height, width, height);
        });
    }

    /** @param {Slice} slice @param {number} from @param {number} to @param {number} floor */
    wideSlice(slice, from, to, floor) {
        const category = categoryOf[slice.leaf];
        const height = this.heightOf(slice);
        if (slice.shares) return this.stack(slice.shares, from, floor, to - from);
        this.box(this.fills[category], from, floor - height, to - from, height);
        const x = Math.max(from, this.view.left) + 5;
        if (to - x > 30 && height >= 13)
            this.text(
                this.view.sliceLabel(slice), this.inks[category], x, floor - height / 2 + 1,
                to - x - 4);
    }

    /**
     * Whole pixels go to the slice that covers them; a pixel with a thinner slice in it is shared.
     * @param {Slice[]} slices
     * @param {number} floor
     */
    slices(slices, floor) {
        const {start, end} = this.view;
        /** @type {Map<number, Split>} */
        const columns = new Map();
        /** @type {Set<number>} */
        const shared = new Set();
        const seams = [];
        /** @param {Slice} slice @param {number} from @param {number} to */
        const share = (slice, from, to) => {
            const split = columns.get(Math.floor(from)) ?? emptySplit();
            columns.set(Math.floor(from), split);
            slice.shares?.forEach((part, category) => split[category] += part * (to - from));
            if (!slice.shares) split[categoryOf[slice.leaf]] += to - from;
        };
        for (let index = indexAt(slices, start); slices[index]?.start < end; index++) {
            const slice = slices[index];
            const [from, to] = [this.edge(slice.start), this.edge(slice.end)];
            const [first, last] = [Math.ceil(from), Math.floor(to)];
            share(slice, from, Math.min(first, to));
            if (last >= first) share(slice, last, to);
            if (to - from > SEAMED_WIDTH && !slice.shares) seams.push(Math.round(to) - 1);
            if (last > first)
                this.wideSlice(slice, Math.round(from), Math.round(to), floor);
            else
                shared.add(Math.floor(from)).add(last);
        }
        for (const column of shared) {
            this.context.clearRect(column, floor - this.tallest, 1, this.tallest);
            this.stack(columns.get(column) ?? [], column, floor, 1);
        }
        seams.forEach(x => this.box(this.paper, x, floor - this.tallest, 1, this.tallest));
    }

    /** @param {Lane} lane @param {number} index */
    lane({slices, lives}, index) {
        const floor = this.floor(index);
        for (let at = indexAt(lives, this.view.start); lives[at]?.start < this.view.end; at++)
            this.box(
                this.muted, this.edge(lives[at].start), floor - 1,
                this.edge(lives[at].end) - this.edge(lives[at].start), 1);
        this.slices(slices, floor);
    }

    /** The critical path's parts in view, each on the lane of the slices that it runs through. */
    criticalParts() {
        const {view} = this;
        /** @type {{lane: number, start: number, end: number}[]} */
        const parts = [];
        for (const [thread, first, length] of view.data.criticalPath) {
            const [start, end] = [Math.max(first, view.start), Math.min(first + length, view.end)];
            const slices = start < end ? view.rows[thread] : [];
            for (let index = indexAt(slices, start); slices[index]?.start < end; index++) {
                const {lane, start: from, end: to} = slices[index];
                if (parts[parts.length - 1]?.lane !== lane)
                    parts.push({lane, start: Math.max(start, from), end});
                parts[parts.length - 1].end = Math.min(end, to);
            }
        }
        return parts.filter(part => part.lane >= 0);
    }

    /** Its steps from lane to lane are drawn only while they are few enough to follow. */
    criticalPath() {
        const parts = this.criticalParts();
        const hasSteps = parts.length <= MOST_STEPS && this.view.kind !== 'task';
        const yOf = (/** @type {number} */ lane) => this.view.laneTop(lane) + this.gap - 4;
        parts.forEach(({lane, start, end}, index) => {
            const [x, y] = [this.edge(start), yOf(lane)];
            if (hasSteps && index > 0)
                this.box(this.muted, Math.round(x), y, 1, yOf(parts[index - 1].lane) - y);
            this.box(this.ink, x, y, this.edge(end) - x, 2);
        });
    }

    /**
     * Adds an arrow between two threads' moments.
     * @param {Path2D} path
     * @param {number[]} ends
     */
    arrow(path, [sender, sent, receiver, received]) {
        const [from, to] =
            [this.view.sliceAt(sender, sent), this.view.sliceAt(receiver, received - 1)];
        if (!from || !to || from.lane < 0 || to.lane < 0) return;
        const [x, y] = [this.view.xOf(received), this.floor(to.lane) - 8];
        const [fromX, fromY] = [this.view.xOf(sent), this.floor(from.lane) - 8];
        const angle = Math.atan2(fromY - y, fromX - x);
        path.moveTo(fromX, fromY);
        path.lineTo(x, y);
        for (const turn of [-0.4, 0.4]) {
            path.moveTo(x + 8 * Math.cos(angle + turn), y + 8 * Math.sin(angle + turn));
            path.lineTo(x, y);
        }
    }

    /** Says so if there are too many to draw. */
    messages() {
        const {view} = this;
        const seen =
            view.data.messages.filter(message => message[1] < view.end && message[3] > view.start);
        if (seen.length > MOST_ARROWS)
            return `Zoom in to see the ${formatCount(seen.length, 'message')} here.`;
        const path = new Path2D();
        seen.forEach(message => this.arrow(path, message));
        this.stroke(path, 1);
        return '';
    }

    /**
     * Outlines the selected slice, and points to it from the thread that it waited for.
     * @param {Slice} slice
     */
    selection(slice) {
        const path = new Path2D();
        const height = this.heightOf(slice);
        const [from, to] = [this.edge(slice.start), this.edge(slice.end)];
        path.rect(from, this.floor(slice.lane) - height, Math.max(to - from, 1), height);
        if (slice.cause >= 0)
            this.arrow(path, [slice.cause, slice.end - 1, slice.thread, slice.end]);
        this.stroke(path, 1.5);
    }

    /** @param {boolean} labels else the lines, which go under the slices */
    axis(labels) {
        const {view} = this;
        const step =
            Math.max(1, roundStep((view.end - view.start) * 110 / (view.width - view.left)));
        for (let time = Math.ceil(view.start / step) * step; time <= view.end; time += step) {
            const x = Math.round(view.xOf(time));
            if (labels)
                this.text(
                    formatMoment(time, step, view.end), this.muted, x + 4, AXIS_HEIGHT / 2,
                    view.width - x);
            this.box(this.rule, x, 0, 1, labels ? AXIS_HEIGHT : view.height);
        }
    }

    /** Returns a remark on what is left out. */
    paint() {
        const {view} = this;
        const first = view.laneAt(AXIS_HEIGHT);
        const lanes = view.lanes.slice(first, view.laneAt(view.height) + 1);
        this.axis(false);
        lanes.forEach((lane, offset) => this.lane(lane, first + offset));
        if (view.showsCriticalPath) this.criticalPath();
        const remark = view.showsMessages ? this.messages() : '';
        if (view.selected && view.selected.lane >= 0) this.selection(view.selected);
        if (view.marked) {
            const [from, to] = view.marked.map(time => this.edge(time));
            this.box('#80808050', from, 0, to - from, view.height);
        }
        this.box(this.paper, 0, 0, view.left, view.height);
        lanes.forEach(({label, opensGroup}, offset) => {
            const top = view.laneTop(first + offset);
            if (opensGroup) this.box(this.rule, 0, top + 2, view.width, 1);
            this.text(label, this.ink, 8, top + (view.laneHeight + this.gap) / 2, view.left - 14);
        });
        this.box(this.paper, 0, 0, view.width, AXIS_HEIGHT);
        this.axis(true);
        return remark;
    }
}
