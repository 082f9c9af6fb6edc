# The platform.

terraform {
  required_providers {
    kubectl = {
      source = "gavinbunney/kubectl"
    }
  }
}

module "crds" {
  source = "./modules/crds"
}

module "apps" {
  source = "./modules/apps"

  depends_on = [module.crds]
}
