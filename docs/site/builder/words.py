"""All the words that the scripts of `live/` show. They ask for them by id, with `say`."""

from lessons_lib.language import N_

WORDS = {
    # Python
    "working": N_("Python is working…"),
    "preparing": N_("Python is running the cells above…"),
    "loading": N_("Loading Python ({megabytes} MB, which your browser then keeps): {percent} %…"),
    "starting": N_("Starting Python…"),
    "not_loaded": N_("Python could not be loaded. Check your connection, and try again."),
    "stopped": N_("Python stopped, and will start again. {reason}"),
    "endless": N_(
        "Your code was still running after {seconds} seconds, so it was stopped. "
        "Is there an endless loop, here or in something above that it uses?"
    ),
    # Cells and answers
    "edit": N_("Edit and run"),
    "run": N_("Run"),
    "reset": N_("Reset"),
    "cell_label": N_("This cell's code"),
    "no_output": N_("It ran, and has nothing to show."),
    "outdated": N_("This is from before your last change."),
    "keys": N_(
        "Shift + Enter runs it. Tab indents once you are editing; Esc, then Tab, always moves on."
    ),
    "hint": N_("Hint"),
    "hide_hints": N_("Hide hints"),
    "solved": N_("✓ Solved"),
    "unchecked": N_("Press Check to see whether this answer is right."),
    "restore_solved": N_("Restore my solved answer"),
    "restore_earlier": N_("Restore my earlier answer"),
    "draft": N_("Bring back my draft"),
    "drafts": N_("Bring back a draft ({count} kept)"),
    "unsaved": N_("This browser will not store your work, so copy it before you leave the page."),
    # Pictures
    "scrolls": N_("This picture scrolls sideways."),
    "show_whole": N_("Show it whole"),
    "enlarge": N_("Enlarge it"),
    # Progress
    "progress": N_("Exercises solved: {solved} of {total}."),
    "next_exercise": N_("Next: exercise {number}, {title}."),
    "all_solved": N_("You have solved them all."),
    # Practice
    "start": N_("Start"),
    "start_again": N_("Start again"),
    "last_test": N_("Open my last test"),
    "give_up_test": N_("Give up this test and start a new one? You cannot come back to it."),
    "history_unsaved": N_(
        "This browser is not keeping your history, so what you get wrong will not come back "
        "another day."
    ),
    # Slides
    "answer": N_("Answer"),
    "widget_keys": N_("The widget has the keys. Esc gives them back, and Page Down goes on."),
}
# The theme's words that its own catalogues lack, or give in another sense.
THEME_WORDS = [
    N_("Collapse Sidebar"), N_("Expand Sidebar"), N_("Color mode"), N_("System Settings"),
    N_("previous"), N_("next"),
]  # fmt: skip
