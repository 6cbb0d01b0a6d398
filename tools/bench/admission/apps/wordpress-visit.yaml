# A reader sees some pages, signs in and comments on a post. Redirects are followed, as in a browser.
steps:
  - path: /
  - path: /sample-page/
  - path: /category/uncategorized/
  - path: /?s=hello
  - path: /hello-world/
  - path: /wp-login.php
  - path: /wp-login.php
    form:
      log: customer{{visitor}}
      pwd: "{{env.PASSWORD}}"
      redirect_to: "{{origin}}/hello-world/"
    expectText: Logged in as
  - path: /wp-comments-post.php
    form: { comment: "Comment {{uuid}}", comment_post_ID: 1, comment_parent: 0 }
    expectPath: /hello-world/
  - path: /
