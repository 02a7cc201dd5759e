/*
 * The bytes of a process file, which the runtime updates in place through shared mappings.
 * docs/run-format.md explains them. Only the runtime and this folder's decoder include this header.
 *
 * A pointer holds an address in the measured process; each chunk says where it was mapped. Times
 * are ticks of that process's clock. A later release may append fields to a record, and add types.
 */
#ifndef OPARI_FORMAT_LAYOUT_H
#define OPARI_FORMAT_LAYOUT_H

#include "runtime/format/trace.h"

#include <opari/walk.h>
#include <stdatomic.h>
#include <sys/param.h> /* MIN and MAX */

#define CHUNK_MAGIC UINT64_C(0x4e5552495241504f) /* "OPARIRUN" */
enum { CHUNK_ALIGNMENT = 4096, RECORD_ALIGNMENT = 64 };

typedef enum { CHUNK_RECORDS = 1, CHUNK_TRACE } ChunkType;

typedef struct {
    _Alignas(RECORD_ALIGNMENT) uint64_t magic;
    uint32_t version;
    uint32_t type;
    uint64_t size; /* with this header, as is used */
    uint64_t used;
    uint64_t address;
    uint32_t thread; /* whose events a trace chunk holds */
} Chunk;

typedef enum {
    RECORD_PROCESS = 1,
    RECORD_REGION,
    RECORD_NOTE,
    RECORD_THREAD,
    RECORD_NODE,
    RECORD_STACK,
    RECORD_TEAM
} RecordType;

/* The type is written last, so a record of type 0 was never finished. */
typedef struct {
    uint32_t type;
    uint32_t size;
} Record;

/* What measuring costs on this machine, in ticks. */
typedef struct {
    double clock;
    double timed;   /* added by a timed visit */
    double inside;  /* the part of that which the visit itself sees */
    double sampled; /* what a sampled visit sees between two events, with no work */
    double counted;
} Costs;

/* The first record of the file. */
typedef struct {
    Record record;
    uint64_t start;
    uint64_t start_realtime;
    uint64_t start_monotonic;
    uint64_t end;       /* 0 until the process has finished */
    uint64_t trace_end; /* 0 unless the trace stopped early */
    uint64_t size;      /* of all chunks, which shows a truncated file */
    uint64_t off_ticks;
    uint64_t off_since; /* 0 while measurement is on */
    double tick_ns;
    double budget;
    Costs costs;
    _Atomic uint32_t faults;
    uint32_t traced;
    uint32_t pid;
    uint32_t parent_pid;
    uint32_t rank;
    uint32_t ranks;
    uint32_t sequence;
    uint32_t cpus;
    uint32_t text; /* the offset of these strings: program, host, filter, then the arguments */
    uint32_t argument_count;

    /* From version 2, in ticks. */
    double step_cost; /* added by a visit that the program counts with no call */
    double overlap;   /* of a reading with the work before it, which a visit's time may so lack */
} ProcessRecord;

typedef struct {
    Record record;
    uint64_t id;
    uint64_t address;
    uint64_t lock; /* of a critical */
    uint32_t flags;
    uint32_t first_line;
    uint32_t last_line;
    uint32_t filtered;
    uint32_t text; /* the offset of these strings: kind, name, file, function, clauses */
} RegionRecord;

typedef struct {
    Record record;
    uint32_t note_type;
    uint32_t size;
    uint64_t data[];
} NoteRecord;

typedef enum {
    NODE_TEAM = 1,
    NODE_TASK = 2,
    NODE_SYNCHRONISES = 4, /* a worksharing construct or barrier, which a trace must keep */
    NODE_HAS_PARTS = 8,
    NODE_BORROWED = 16, /* on the path to a team that the thread is a worker in; never visited */
    NODE_GHOST = 32     /* of a region that the filter leaves out; never published */
} NodeTrait;

/* The visits that stand for those which were not timed, each weighted by how many it stands for. */
typedef struct {
    uint64_t count;
    double weight;
    double weight_squares;
    double sum;
    double squares;
} Sample;

typedef struct Node Node;
struct Node {
    Record record;
    uint64_t visits; /* but for those in the spot */
    uint64_t exact;  /* visits timed for their own sake */
    uint64_t ticks;  /* of those */
    uint64_t min;    /* UINT64_MAX until a whole visit has been timed */
    uint64_t max;
    uint64_t since;  /* the start of an open exact visit that has no frame, or 0; from version 2 */
    uint64_t salt;   /* a hash of the path */
    uint32_t number; /* in order of creation on its thread; a recursive node has its target's */

    const RegionRecord *region;
    Node *parent;
    Node *target; /* of a recursive node: the ancestor that it is folded into */
    uint32_t thread;
    uint16_t part;
    uint16_t traits;
    uint64_t guess;   /* the ticks taken to be in a visit that is not timed */
    uint64_t guessed; /* the ticks taken to be in tasks that ran here and were not timed */
    uint64_t doubt;   /* ticks that were extrapolated, or may hold a visit that the sample missed */
    int64_t lent;     /* ticks of outermost visits that recursion gave to other nodes */
    uint32_t unclosed;
    float period; /* the usual ticks from one visit to the next */
    uint64_t bytes_sent;
    uint64_t bytes_received;
    Sample sample;

    /* The runtime's own. */
    uint16_t interval; /* one visit in this many is timed; 0 if the budget must leave it alone */
    int16_t bank;
    uint32_t lenders;
    uint32_t folding_left;
    uint32_t rehearsals;   /* visits since the next sample was due */
    uint32_t stretch_left; /* visits before the next sample, beyond those granted so far */
    uint64_t checked_at;
    uint64_t reviewed_at;
    uint32_t reviewed_visits;
    uint32_t hosted; /* tasks that were clocked for its sake since then */
    uint64_t lending_from;

    /* A record may end before these. */
    uint64_t messages_sent;
    uint64_t messages_received;

    /* From version 2. Most counted steps need only the last cache line of these. */
    uint64_t head; /* how the trace enters it */
    struct Team *teams;
    uint32_t team_size;       /* of an open visit that has no frame */
    bool lasting_team_landed; /* a frame has it, so no step may use it */
    uint64_t paused;          /* ticks that its sampled visits spent in the runtime */
    union {
        pomp_token token;      /* of a counted team */
        pomp_token next_token; /* of a worker's closing barrier: that of the team that came next */
    };
    struct pomp_spot spot;
    uint32_t review;   /* timed visits until the budget looks at this node again */
    bool always_timed; /* for its own sake, and a shortcut may do that */
    uint8_t called;    /* the spot's visits made calls */
};

/* One team at a time uses this; it tells the workers when their closing barrier ended. */
typedef struct Team {
    Record record;
    _Atomic uint64_t id;
    _Atomic uint64_t release;   /* 0 until the join */
    _Atomic uint32_t unsettled; /* workers that have yet to read the release */
    uint32_t state;
    uint32_t weight;
    uint32_t lasting; /* it stands for all the teams that a walk counts at its node */
    Node *node;
    struct Team *next;
} Team;

typedef enum {
    FRAME_EXACT = 1,   /* timed for its own sake */
    FRAME_SAMPLED = 2, /* timed as one of the sample */
    FRAME_CLOCKED = 4, /* timed only so that the frames below can leave its time out */
    FRAME_TIMED = FRAME_EXACT | FRAME_SAMPLED | FRAME_CLOCKED,
    FRAME_TRACED = 8,
    FRAME_HIDDEN = 16, /* filtered, or entered while measurement was off */
    FRAME_TASK = 32,
    FRAME_TEAM = 64,
    FRAME_WORKER = 128,
    FRAME_FOLDED = 256,   /* recursive, with other regions between it and its target */
    FRAME_CLOSING = 512,  /* the barrier that ends a team */
    FRAME_PACED = 1024,   /* has a pace */
    FRAME_RESTING = 2048, /* a stretch of taskloop iterations, between two of them */
    FRAME_PIECE = 4096,   /* not one whole visit, so no minimum or maximum */
    FRAME_RESUMED = 8192,
    FRAME_FINISHED = 16384, /* ended at the thread's last reading of the clock */
    FRAME_FOLLOWS = 32768   /* timed if its construct or team is, not by its own budget */
} FrameState;

/* Follows a loop's iterations while reading the clock after only some of them. */
typedef struct {
    uint64_t mark; /* the last reading */
    uint32_t step; /* ticks an iteration, before it */
    uint16_t since;
    uint16_t stride;
} Pace;

/* An open visit. */
typedef struct {
    Node *node;
    uint64_t key;  /* what a closing call must match */
    uint64_t salt; /* finds the node's children; 0 sends the next event the long way */
    uint32_t state;
    uint32_t credit;
    uint64_t start; /* the clock, less the thread's task_ticks */
    uint32_t weight;
    uint32_t burden;     /* the thread's, when it began */
    uint64_t id;         /* of a task or team */
    uint64_t task_ticks; /* the thread's, when a team or task began */
    union {
        Pace pace;
        struct {
            Team *team;
            Node *home;
            uint32_t team_size;
        };
    };
} Frame;

typedef struct {
    Record record;
    Frame frames[]; /* the first stands for the thread itself */
} StackRecord;

typedef struct {
    Record record;
    Frame *top;
    uint64_t last;       /* the latest reading of the clock */
    uint64_t task_ticks; /* spent in tasks, which the frames that they interrupt leave out */
    StackRecord *stack;
    uint64_t begin;
    uint64_t starved_ns; /* runnable without a CPU, plus 1; 0 if not known */
    uint32_t index;
    uint32_t number;
    uint32_t forker;
    uint32_t system_id;
} ThreadRecord;

/*
 * A trace is a series of LEB128 numbers. An event opens with 2 * code, plus 1 if the ticks since
 * the thread's previous event follow. The code is a TraceEventType, or LOG_FIRST_NODE plus the
 * number of a node that is entered. TEAM_END, JOIN and TASK_END are implied by LEAVE. Identities
 * are zigzag differences from the previous one of their series.
 */
enum { LOG_FIRST_NODE = 24, LOG_LONGEST_EVENT = 128 };

/* From version 2, these codes stand for what the forking thread of a team would otherwise write. */
enum {
    LOG_FORK_NEXT = 20, /* FORK, of the team whose identity follows the previous one's */
    LOG_BEGIN_FORKED,   /* LEAVE, and TEAM_BEGIN as thread 0 of that team; its size follows */
    LOG_LEAVE_TWO,
    LOG_LEAVE_THREE
};

typedef enum { SERIES_TEAM, SERIES_CREATED, SERIES_RUN, SERIES_LOCK, SERIES_COUNT } IdSeries;

static inline IdSeries id_series(TraceEventType type)
{
    switch (type) {
    case TRACE_FORK:
    case TRACE_TEAM_BEGIN:
        return SERIES_TEAM;
    case TRACE_TASK_CREATE:
        return SERIES_CREATED;
    case TRACE_TASK_BEGIN:
    case TRACE_TASK_SUSPEND:
    case TRACE_TASK_RESUME:
        return SERIES_RUN;
    default:
        return SERIES_LOCK;
    }
}

/* When the latest iteration is thought to have ended. */
static inline uint64_t pace_end(const Pace *pace)
{
    return pace->mark + (uint64_t)pace->since * pace->step;
}

_Static_assert(sizeof(Chunk) == 64 && sizeof(ProcessRecord) <= 192 && sizeof(Node) == 384 &&
                   offsetof(Node, messages_sent) == 256 && sizeof(Team) == 56 &&
                   sizeof(Frame) == 88 && sizeof(ThreadRecord) == 72,
               "the run format is laid out for 64-bit machines, and must not change by accident");

#endif
