// Loaded before the page is drawn, so that the wrong theme never flashes.
document.documentElement.dataset.theme = localStorage.getItem("theme") ?? "";
