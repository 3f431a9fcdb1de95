// Skipping cycles. A search saves a part's state, compares later states with it exactly, and
// saves a newer one after a wait that grows with the search's age. Two run at once:
//
// - The patient one doubles its wait, and looks only when all sources are back in phase. It finds
//   long cycles, and those last for ever.
// - The eager one waits an eighth of its age, so it notices a short cycle soon after a long
//   warm-up. It ignores sources that are blocked or not yet due, so its cycle may have an end.
#pragma once
#include "scenario.h"
#include "state.h"

typedef enum { PATIENT, EAGER } Temper;

enum {
    LEAST_STRIDE = 12,  // between comparisons, in ticks
    LEAST_WAIT = 24,    // between saves, in ticks, beyond one for each mover
};

typedef struct Search {
    u64 *state;
    u64 saved_at, saved_clock;  // 0 before the first save
    u64 born, stride, next_look, next_save;
    u64 cycle, last_tick;  // once found: its length, and how long it holds
} Search;

INLINE u64 later(u64 tick, u64 delay) { return __builtin_elementwise_add_sat(tick, delay); }

INLINE u64 next_emission(const Mover *source, u64 tick) {
    return later(tick, source->period - tick % source->period);
}

// The least one, or NEVER if that is too large to matter.
static u64 common_multiple(u64 multiple, u64 period) {
    u64 divisor = period;
    for (u64 rest = multiple % period, next; rest; divisor = rest, rest = next)
        next = divisor % rest;
    u64 factor = period / divisor;
    return __builtin_clzll(multiple) + __builtin_clzll(factor) < 64 ? NEVER : multiple * factor;
}

INLINE bool stayed_blocked(const Mover *source, const Search *search) {
    return source->blocked_since <= search->saved_clock + 1;
}

static void begin_search(const Part *part, Search *search) {
    search->born = tick_of(part);
    search->cycle = search->saved_at = 0;
    search->saved_clock = part->clock;
    search->next_look = search->next_save = later(search->born, LEAST_WAIT + part->size);
}

static void prepare_searches(Part *part) {
    part->searches = NEW(Search, 2);
    for (Temper temper = PATIENT; temper <= EAGER; temper++) {
        part->searches[temper].state = new_state(part);
        begin_search(part, &part->searches[temper]);
    }
}

static void save(Part *part, Temper temper) {
    Search *search = &part->searches[temper];
    u64 tick = tick_of(part), age = tick - search->born;
    u64 wait = temper == PATIENT ? age : age / 8 + LEAST_WAIT + part->size;
    u64 stride = 2;
    for (const Mover *source = part->sources; source; source = source->next_source) {
        bool quiet = stayed_blocked(source, search) || next_emission(source, tick) - tick > wait;
        if (temper == PATIENT || !quiet) stride = common_multiple(stride, source->period);
    }
    if (stride < LEAST_STRIDE) stride *= LEAST_STRIDE / stride;
    if (temper == PATIENT) wait = MAX(wait, stride);

    search->saved_at = tick;
    search->saved_clock = part->clock;
    search->stride = stride;
    search->next_save = later(tick, wait);
    if (stride > wait || stride > snapshots[snapshot_count - 1] - tick) return;
    save_state(part, search->state);
    for (Count *count = part->counts; count; count = count->next_in_part)
        count->noted[temper] = count->total;
}

// The last tick up to which the sources will do as they did since the save.
static u64 sources_repeat_until(const Part *part, const Search *search) {
    u64 length = tick_of(part) - search->saved_at, last_tick = NEVER;
    for (const Mover *source = part->sources; source; source = source->next_source) {
        if (length % source->period == 0 || stayed_blocked(source, search)) continue;
        last_tick = MIN(last_tick, next_emission(source, search->saved_at) - 1);
    }
    return last_tick;
}

INLINE bool find_cycle(Part *part, Temper temper) {
    Search *search = &part->searches[temper];
    if (!is_in_state(part, search->state)) return false;
    u64 tick = tick_of(part), length = tick - search->saved_at;
    search->last_tick = sources_repeat_until(part, search);
    if (search->last_tick < later(tick, length + LEAST_WAIT + part->size)) return false;
    search->cycle = length;
    // From here on a count notes what it gains in one lap.
    for (Count *count = part->counts; count; count = count->next_in_part)
        count->noted[temper] = count->total - count->noted[temper];
    return true;
}

INLINE void look(Part *part, Temper temper) {
    Search *search = &part->searches[temper];
    u64 tick = tick_of(part);
    bool in_step = search->saved_at && (tick - search->saved_at) % search->stride == 0;
    if (in_step && find_cycle(part, temper)) return;
    if (tick == search->next_save) save(part, temper);
    search->next_look = MIN(later(tick, search->stride), search->next_save);
}

// Timers run on the part's clock, which a skip leaves alone. Only sources follow the true tick.
static void skip_laps(Part *part, Temper temper, u64 until) {
    const Search *search = &part->searches[temper];
    u64 laps = (until - tick_of(part)) / search->cycle;
    if (!laps) return;
    part->skipped += laps * search->cycle;
    for (Count *count = part->counts; count; count = count->next_in_part)
        count->total += laps * count->noted[temper];
    if (temper == PATIENT) return begin_search(part, &part->searches[EAGER]);
    // A source that was not yet due is now due sooner than its alarm.
    for (const Mover *source = part->sources; source; source = source->next_source)
        if (source->blocked_since == NEVER) ring(&source->bell, part->clock + 1);
}

static void advance_eagerly(Part *part, u64 until) {
    Search *search = &part->searches[EAGER];
    while (tick_of(part) < until) {
        if (search->cycle) {
            u64 end = MIN(until, search->last_tick);
            skip_laps(part, EAGER, end);
            run_until(part, end);
            if (end == search->last_tick) begin_search(part, search);
        } else {
            run_until(part, MIN(until, search->next_look));
            if (tick_of(part) == search->next_look) look(part, EAGER);
        }
    }
}

static void advance(Part *part, u64 until) {
    const Search *patient = &part->searches[PATIENT], *eager = &part->searches[EAGER];
    while (tick_of(part) < until) {
        if (eager->cycle && eager->last_tick == NEVER) return advance_eagerly(part, until);
        if (patient->cycle) {
            skip_laps(part, PATIENT, until);
            return advance_eagerly(part, until);
        }
        advance_eagerly(part, MIN(until, patient->next_look));
        if (tick_of(part) == patient->next_look) look(part, PATIENT);
    }
}
