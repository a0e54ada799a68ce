"""All the words that the scripts of `live/` show. They ask for them by id, with `say`."""

WORDS = {
    # Python
    "working": "Python is working…",
    "preparing": "Python is running the cells above…",
    "loading": "Loading Python ({megabytes} MB, which your browser then keeps): {percent} %…",
    "starting": "Starting Python…",
    "not_loaded": "Python could not be loaded. Check your connection, and try again.",
    "stopped": "Python stopped, and will start again. {reason}",
    "endless": (
        "Your code was still running after {seconds} seconds, so it was stopped. "
        "Is there an endless loop, here or in something above that it uses?"
    ),
    # Cells and answers
    "edit": "Edit and run",
    "run": "Run",
    "reset": "Reset",
    "cell_label": "This cell's code",
    "no_output": "It ran, and has nothing to show.",
    "outdated": "This is from before your last change.",
    "keys": (
        "Shift + Enter runs it. Tab indents once you are editing; Esc, then Tab, always moves on."
    ),
    "hint": "Hint",
    "hide_hints": "Hide hints",
    "solved": "✓ Solved",
    "unchecked": "Press Check to see whether this answer is right.",
    "restore_solved": "Restore my solved answer",
    "restore_earlier": "Restore my earlier answer",
    "draft": "Bring back my draft",
    "drafts": "Bring back a draft ({count} kept)",
    "unsaved": "This browser will not store your work, so copy it before you leave the page.",
    # Pictures
    "scrolls": "This picture scrolls sideways.",
    "show_whole": "Show it whole",
    "enlarge": "Enlarge it",
    # Progress
    "progress": "Exercises solved: {solved} of {total}.",
    "next_exercise": "Next: exercise {number}, {title}.",
    "all_solved": "You have solved them all.",
    # Practice
    "start": "Start",
    "start_again": "Start again",
    "last_test": "Open my last test",
    "history_unsaved": (
        "This browser is not keeping your history, so what you get wrong will not come back "
        "another day."
    ),
}
