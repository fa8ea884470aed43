// Not a module, so that it runs before the first paint.
if (localStorage.callboardTheme) document.documentElement.dataset.theme = localStorage.callboardTheme;
