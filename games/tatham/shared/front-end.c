/* What the puzzles ask of a platform, passed on to the page; and the few calls that the page makes. */

#include <stdarg.h>
#include <string.h>

#include "puzzles.h"

#define FROM_PAGE(name) __attribute__((import_module("page"), import_name(#name))) extern void page_##name
#define FOR_PAGE(name) __attribute__((export_name(#name)))

#define PUZZLES(EACH) \
  EACH(blackbox) EACH(bridges) EACH(cube) EACH(dominosa) EACH(fifteen) EACH(filling) EACH(flip) EACH(flood) \
  EACH(galaxies) EACH(guess) EACH(inertia) EACH(keen) EACH(lightup) EACH(loopy) EACH(magnets) EACH(map) EACH(mines) \
  EACH(mosaic) EACH(net) EACH(netslide) EACH(palisade) EACH(pattern) EACH(pearl) EACH(pegs) EACH(range) EACH(rect) \
  EACH(samegame) EACH(signpost) EACH(singles) EACH(sixteen) EACH(slant) EACH(solo) EACH(tents) EACH(towers) \
  EACH(tracks) EACH(twiddle) EACH(undead) EACH(unequal) EACH(unruly) EACH(untangle)
#define DECLARED(name) extern const game name;
#define LISTED(name) {#name, &name},
PUZZLES(DECLARED)
static const struct {
  const char *name;
  const game *rules;
} puzzles[] = {PUZZLES(LISTED)};

FROM_PAGE(fail)(const char *message);
FROM_PAGE(prepare)(int width, int height, const float *colours, int count);
FROM_PAGE(text)(void *, int x, int y, int font, int size, int align, int colour, const char *text);
FROM_PAGE(rectangle)(void *, int x, int y, int width, int height, int colour);
FROM_PAGE(line)(void *, int x1, int y1, int x2, int y2, int colour);
FROM_PAGE(thickLine)(void *, float thickness, float x1, float y1, float x2, float y2, int colour);
FROM_PAGE(polygon)(void *, const int *points, int count, int fill, int outline);
FROM_PAGE(circle)(void *, int x, int y, int radius, int fill, int outline);
FROM_PAGE(clip)(void *, int x, int y, int width, int height);
FROM_PAGE(unclip)(void *);
FROM_PAGE(status)(const char *text);
FROM_PAGE(readPixels)(unsigned char *pixels, int x, int y, int width, int height);
FROM_PAGE(writePixels)(unsigned char *pixels, int x, int y, int width, int height);

/* All state is in this module's memory, so saving that saves the game. */
static midend *puzzle;
static bool is_timer_on;
static char status_line[256];

/* The pixels under something that is being dragged. */
struct blitter {
  int x, y, width, height;
  unsigned char pixels[];
};

void fatal(const char *format, ...) {
  char message[256];
  va_list values;
  va_start(values, format);
  vsnprintf(message, sizeof message, format, values);
  page_fail(message);
}

void frontend_default_colour(frontend *unused, float *rgb) { rgb[0] = rgb[1] = rgb[2] = 0.9f; }
void activate_timer(frontend *unused) { is_timer_on = true; }
void deactivate_timer(frontend *unused) { is_timer_on = false; }
void document_add_puzzle(document *unused, const game *rules, game_params *params, game_state *a, game_state *b) {}

/* The board's seed comes with its parameters, so this one has no effect. */
void get_random_seed(void **seed, int *size) {
  *seed = dupstr("");
  *size = 1;
}

static void do_nothing(void *unused) {}

static void set_status(void *unused, const char *text) {
  snprintf(status_line, sizeof status_line, "%s", text);
  page_status(status_line);
}

static blitter *new_blitter(void *unused, int width, int height) {
  blitter *made = smalloc(sizeof *made + 4 * width * height);
  *made = (blitter){0, 0, width, height};
  return made;
}

static void free_blitter(void *unused, blitter *old) { sfree(old); }

static void save_blitter(void *unused, blitter *to, int x, int y) {
  page_readPixels(to->pixels, to->x = x, to->y = y, to->width, to->height);
}

static void load_blitter(void *unused, blitter *from, int x, int y) {
  bool is_back = x == BLITTER_FROMSAVED && y == BLITTER_FROMSAVED;
  page_writePixels(from->pixels, is_back ? from->x : x, is_back ? from->y : y, from->width, from->height);
}

static char *first_text(void *unused, const char *const *choices, int count) { return dupstr(choices[0]); }

static const drawing_api canvas = {
    .draw_text = page_text,
    .draw_rect = page_rectangle,
    .draw_line = page_line,
    .draw_thick_line = page_thickLine,
    .draw_polygon = page_polygon,
    .draw_circle = page_circle,
    .clip = page_clip,
    .unclip = page_unclip,
    .start_draw = do_nothing,
    .end_draw = do_nothing,
    .status_bar = set_status,
    .blitter_new = new_blitter,
    .blitter_free = free_blitter,
    .blitter_save = save_blitter,
    .blitter_load = load_blitter,
    .text_fallback = first_text,
};

FOR_PAGE(allocate) void *allocate(int bytes) { return smalloc(bytes); }

/* `id` is PARAMETERS#SEED. Returns what is wrong, or NULL. */
FOR_PAGE(start) const char *start(const char *name, const char *id, int width, int height) {
  for (int index = 0; index < lenof(puzzles); index++) {
    if (strcmp(name, puzzles[index].name) == 0) puzzle = midend_new(NULL, puzzles[index].rules, &canvas, NULL);
  }
  if (!puzzle) return "there is no such puzzle";
  const char *problem = midend_game_id(puzzle, id);
  if (problem) return problem;
  midend_new_game(puzzle);
  midend_size(puzzle, &width, &height, true, 1.0);
  int count;
  const float *colours = midend_colours(puzzle, &count);
  page_prepare(width, height, colours, count);
  midend_redraw(puzzle);
  return NULL;
}

FOR_PAGE(press) void press(int x, int y, int button) { midend_process_key(puzzle, x, y, button, NULL); }

FOR_PAGE(advance) void advance(float seconds) {
  if (is_timer_on) midend_timer(puzzle, seconds);
}

/* 1 if it is solved, -1 if it is lost, and else 0. */
FOR_PAGE(outcome) int outcome(void) { return midend_status(puzzle); }
FOR_PAGE(statusLine) const char *status(void) { return status_line; }

/* NULL if the puzzle has no form as text. It is good until the next call. */
FOR_PAGE(boardText) const char *board_text(void) {
  static char *text;
  sfree(text);
  return text = midend_can_format_as_text_now(puzzle) ? midend_text_format(puzzle) : NULL;
}
