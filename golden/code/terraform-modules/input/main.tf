# The platform.

module "crds" {
  source = "./modules/crds"
}

module "apps" {
  source = "./modules/apps"
}
