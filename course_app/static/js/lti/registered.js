// Tells the LMS that the registration is over. The message holds nothing secret, so any origin may read it.
(window.opener ?? window.parent).postMessage({ subject: "org.imsglobal.lti.close" }, "*");
