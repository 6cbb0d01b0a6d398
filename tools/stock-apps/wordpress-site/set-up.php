<?php
// Runs WordPress's own installer, which writes the post "Hello world!", and adds some readers.
[, $wordpress, $reader_count, $password] = $argv;

define('WP_INSTALLING', true);
// This stops the installer from requesting its own first post, to see whether permalinks work.
$wp_filter['pre_http_request'][10][] = ['function' => fn() => new WP_Error(), 'accepted_args' => 0];
require "$wordpress/wp-load.php";
require ABSPATH . 'wp-admin/includes/upgrade.php';

wp_install('Sample blog', 'admin', 'admin@blog.example', false, '', wp_generate_password());
$wp_rewrite->set_permalink_structure('/%postname%/');
delete_option('rewrite_rules');
// Avatars would be loaded from gravatar.com.
update_option('show_avatars', 0);
update_option('comment_registration', 1);
update_option('comment_previously_approved', 0);

for ($number = 1; $number <= $reader_count; $number++) {
    wp_create_user("customer$number", $password, "customer$number@blog.example");
}
