// Sends the chosen link to the LMS. Canvas and Moodle take it only from the frame in which they began the launch.

/** Our page inside the LMS that opened this window, if there is one and it is still there. */
function pageInFrame() {
  try {
    return window.opener?.location.pathname === "/lti/login" ? window.opener.document : null;
  } catch {
    return null; // The opener shows another site.
  }
}

const form = document.getElementById("reply");
const page = pageInFrame();
if (page) {
  page.body.appendChild(page.importNode(form, true)).submit();
  window.close();
} else {
  form.submit();
}
