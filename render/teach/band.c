#include "render/teach/band.h"

enum { LEAST_ABOVE_BAND = 9, LEAST_WITH_PAGE = 20 };

int band_text_rows(const Band *band, int width)
{
    return page_rows(&band->text, MAX_OF(width - 2, 1));
}

/* A lesson's band keeps its height, so that the drawing stays put as the words change. */
int band_rows(const View *view)
{
    const Band *band = &view->band;
    if ((!band->text.glyphs.count && !band->title && !band->cue) ||
        (view->title && view->height < LEAST_WITH_PAGE))
        return 0;
    int rows = MAX_OF(band_text_rows(band, view->width), band->lesson ? BAND_LESSON_ROWS : 0);
    return 1 + MAX_OF(MIN_OF(rows, view->height - LEAST_ABOVE_BAND - 1), 0);
}

bool band_fits(const View *view)
{
    return band_text_rows(&view->band, view->width) < MAX_OF(band_rows(view), 1);
}

void band_draw(Grid *grid, Rect area, const View *view)
{
    const Band *band = &view->band;
    Page line = {0};
    grid_rule(grid, area.y, NULL);
    if (band->cue)
        page_addf(&line, STYLE_BADGE_GOOD, " %s ", band->cue);
    int width = MIN_OF(page_width(&line), area.width - 2);
    grid_line(grid, (Rect){area.width - width - 1, area.y, width, 1}, &line);

    page_clear(&line);
    if (band->title)
        page_addf(&line, STYLE_TITLE, " %s ", band->title);
    grid_line(grid, (Rect){1, area.y, MAX_OF(area.width - width - 3, 0), 1}, &line);
    page_free(&line);
    grid_page(grid, (Rect){1, area.y + 1, area.width - 2, area.height - 1}, &band->text, 0);
}
