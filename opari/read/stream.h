/*
 * The events of one process, with its threads merged in time order.
 *
 * The stream is always well nested, whatever happened to the program or its file: on each thread,
 * every opening event gets its closing event, innermost first, and time never goes back. A fork
 * comes before its team's events and the join after them.
 *
 *   parallel   the forking thread: TEAM_FORK, its part as a member, TEAM_JOIN
 *              each member: TEAM_BEGIN, body, ENTER and LEAVE of an implicit barrier, TEAM_END.
 *              That ENTER is the arrival; LEAVE and TEAM_END bear the time of the join. The
 *              barrier's construct is the worksharing construct that ends the region, if one does.
 *   for, ...   ENTER, body, ENTER and LEAVE of an implicit barrier unless it has none, LEAVE
 *   critical   ENTER, LOCK_ACQUIRE, body, LOCK_RELEASE, LEAVE; ordered likewise
 *   lock call  ENTER, LOCK_ACQUIRE or LOCK_RELEASE if it did that, LEAVE
 *   task       ENTER of a task_create, TASK_CREATE, LEAVE; on some thread TASK_BEGIN, TASK_END,
 *              inside whatever that thread was in
 *   taskgroup  ENTER, body, TASKGROUP_WAIT, LEAVE
 *   taskloop   ENTER, TASK_CREATE, LEAVE; each iteration is a TASK_BEGIN and TASK_END with that id
 *
 * Memory follows the number of threads, and no file stays open between calls.
 */
#ifndef OPARI_READ_STREAM_H
#define OPARI_READ_STREAM_H

#include "opari/read/run.h"

typedef enum {
    /* These open a visit to Event.path... */
    EVENT_ENTER,
    EVENT_TEAM_BEGIN,
    EVENT_TASK_BEGIN,
    EVENT_TASK_RESUME, /* an untied task goes on here; what was open in it is entered again */
    /* ...these close it... */
    EVENT_LEAVE,
    EVENT_TEAM_END,
    EVENT_TASK_END,
    EVENT_TASK_SUSPEND, /* an untied task has left this thread, after what was open in it */
    /* ...and these are points in time. */
    EVENT_TEAM_FORK,
    EVENT_TEAM_JOIN,
    EVENT_TASK_CREATE,
    EVENT_TASKGROUP_WAIT,
    EVENT_LOCK_ACQUIRE,
    EVENT_LOCK_RELEASE,
    EVENT_CPU
} EventType;

/* Bits of Event.flags. */
enum {
    EVENT_CUT = 1,      /* a closing event that the program never made: the record ends here */
    EVENT_CONTINUED = 2 /* the visit began before, or goes on after, an untied task's move */
};

/* A thread's place in a team. Ids are unique within a process, and never 0. */
typedef struct {
    uint64_t id; /* 0 outside any team */
    unsigned number;
    unsigned size;
} TeamPlace;

typedef struct {
    EventType type;
    unsigned flags;
    Nanos time;
    Nanos since; /* for a closing event or a join: the time of its opening event or fork */
    const Thread *thread;
    const CallPath *path;    /* what it opens, closes, forks or joins; else where it happens */
    const CallPath *current; /* where the thread is from now on; NULL for an idle worker */
    /* The thread's innermost team. For the TEAM events it is their own team, of which a fork and a
     * join give only the id. */
    TeamPlace team;
    union {
        struct {
            uint64_t id;
            const Thread *creator; /* NULL if that is unknown */
        } task;                    /* for the TASK events */
        uint64_t lock;             /* for the LOCK events; criticals of one name share one */
        unsigned cpu;              /* for EVENT_CPU: where the thread runs from now on */
    };
} Event;

static inline bool event_opens(const Event *event)
{
    return event->type <= EVENT_TASK_RESUME;
}

static inline bool event_closes(const Event *event)
{
    return event->type >= EVENT_LEAVE && event->type <= EVENT_TASK_SUSPEND;
}

typedef struct EventStream EventStream;

/*
 * A thread that is no worker starts with an ENTER of the root path, and ends with its LEAVE. A
 * process with no trace has no events. Damage adds a note to the run; regions and paths never
 * change after run_open.
 */
EventStream *stream_open(Run *run, const Process *process);

/* The next event, which stays valid until the next call; NULL at the end. */
const Event *stream_next(EventStream *stream);

/* How much of the process's trace has been read, from 0 to 1. */
double stream_progress(const EventStream *stream);

void stream_free(EventStream *stream);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EventStream, stream_free)

#endif
